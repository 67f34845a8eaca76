precedence: 3
months:
  - janvier février mars avril mai juin juillet août septembre octobre novembre décembre
  - janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre
short_months:
  - janv févr mars avr mai juin juil août sept oct nov déc
  - jan fév mars avr mai juin juill août sep oct nov dec
weekdays:
  - lundi mardi mercredi jeudi vendredi samedi dimanche
day_ordinals: premier
day_suffixes: er
day_range_links: au, et
date_prepositions: le, du, au
time_prepositions: à, vers
around_a_year: année de depuis en entre et
around_a_day: à au automne début du été fin h hiver le mi printemps
before_other_numbers: à chambre compte dossier lit numéro poste
hour_words: heures
