name: Hebrew
scripts: HEBREW
