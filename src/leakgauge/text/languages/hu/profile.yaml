name: Hungarian
scripts: LATIN
letters: áéíóöőúüű
frequent_words:
  a az azt csak de egy el én és ez ha hogy is kell már meg még mint nem nevem vagy vagyok van volt
