months:
  - janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
short_months:
  - jan fev mar abr mai jun jul ago set out nov dez
weekdays:
  - segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo
day_ordinals: primeiro
day_suffixes: º .º °
day_range_links: a, e, até
day_month_links: de
month_year_links: de, do ano de
date_prepositions: em, dia, desde, até
time_prepositions: às
around_a_year: ano até de desde e em entre
around_a_day: a às dia do final h horas início inverno meados no outono primavera verão
before_other_numbers: às código conta leito número quarto
hour_words: horas
