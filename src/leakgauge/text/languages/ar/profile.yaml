name: Arabic
scripts: ARABIC
