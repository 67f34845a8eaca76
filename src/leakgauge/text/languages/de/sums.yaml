number_parts:
  ein eins eine zwei drei vier fünf sechs sieben acht neun zehn elf zwölf sechzehn siebzehn zwanzig dreißig dreissig
  vierzig fünfzig sechzig siebzig achtzig neunzig hundert tausend millionen
sum_words: und worten franken
