name: Chinese
scripts: CJK
