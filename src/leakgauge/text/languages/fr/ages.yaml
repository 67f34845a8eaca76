numerals:
  - zéro un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix_sept dix_huit
    dix_neuf vingt trente quarante cinquante soixante septante quatre_vingt/quatre_vingts/huitante nonante cent
number_links: et
year_units: an ans année années
month_units: mois
week_units: semaine semaines
day_units: jour jours
halves: et demi
around_an_age: âge âgé âgée de
years_of_age: ans
before_an_age: âgé de, âgée de, âge de
before_years_of_age: j'ai, il a, elle a, patient de, patiente de, homme de, femme de, enfant de
top_age_stems: nonante
top_age_nouns: nonagénaire centenaire
