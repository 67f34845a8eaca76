name: Hindi
scripts: DEVANAGARI
