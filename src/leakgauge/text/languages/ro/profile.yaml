name: Romanian
scripts: LATIN
letters: ăâîșțşţ
frequent_words:
  a al am are au ca că care ce cu dar de din după e este fost în la mai mă meu nu o pe pentru sau să se și şi sunt un
