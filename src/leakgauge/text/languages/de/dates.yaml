precedence: 4
months:
  - januar februar märz april mai juni juli august september oktober november dezember
  - jänner feber maerz april mai juni juli august september oktober november dezember
short_months:
  - jan feb mär apr mai jun jul aug sep okt nov dez
  - jän febr mrz apr mai jun jul aug sept okt nov dez
other_month_names: okt dez
weekdays:
  - montag dienstag mittwoch donnerstag freitag samstag sonntag
day_ordinals:
  ersten zweiten dritten vierten fünften sechsten siebten achten neunten zehnten elften zwölften zwanzigsten dreißigsten
day_range_links: bis, bis zum, und
date_prepositions: am, vom, bis, seit, ab, zum, dem, den
time_prepositions: um, gegen
around_a_year: ab bis im jahr jahre seit und von zwischen
around_a_day: am anfang dem den ende frühjahr frühling herbst mitte sommer uhr um vom winter zum
before_other_numbers: bett fall konto nummer postfach raum um zimmer
hour_words: uhr
