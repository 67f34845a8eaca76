precedence: 2
months:
  - enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
  - enero febrero marzo abril mayo junio julio agosto setiembre octubre noviembre diciembre
short_months:
  - ene feb mar abr may jun jul ago sep oct nov dic
weekdays:
  - lunes martes miércoles jueves viernes sábado domingo
day_ordinals: primero
day_suffixes: º °
day_range_links: al, y
day_month_links: de
month_year_links: de, del, del año
date_prepositions: el, del, al, día
time_prepositions: a las
around_a_year: año de del desde en entre hasta y
around_a_day: a al día el finales h horas invierno las mediados otoño primavera principios verano
before_other_numbers: cama código cuenta habitación las número
hour_words: horas
