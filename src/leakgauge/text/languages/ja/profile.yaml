name: Japanese
scripts: HIRAGANA KATAKANA
