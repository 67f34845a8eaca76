name: Greek
scripts: GREEK
