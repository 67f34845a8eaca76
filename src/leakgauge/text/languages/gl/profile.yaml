name: Galician
scripts: LATIN
letters: áéíóúüñ
frequent_words:
  a ao as cando co coa da das de do dos e é en está foi hai máis meu miña moi na non o os para pola polo por que se
  súa tamén un unha xa
