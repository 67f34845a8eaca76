name: Thai
scripts: THAI
