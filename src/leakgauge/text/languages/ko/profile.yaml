name: Korean
scripts: HANGUL
