numerals:
  - null ein/eins/eine/einem/einen zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn
    sechzehn siebzehn achtzehn neunzehn zwanzig dreißig/dreissig vierzig fünfzig sechzig siebzig achtzig neunzig
    hundert/einhundert
number_links: und
year_units: j jahr jahre jahren jährig jährige jähriger jährigen jährigem jähriges
month_units: monat monate monaten
week_units: woche wochen
day_units: tag tage tagen
around_an_age: alt alte alten alter im von
years_of_age: jahre jahren jährig jährige jähriger jährigen jährigem jähriges
after_an_age: jahre alt, jahre alte, jahre alter, jahre alten, jährig, jährige, jähriger, jährigen, jährigem, jähriges
before_an_age: im alter von
before_years_of_age: ich bin, er ist, sie ist
top_age_stems: neunzig hundert
