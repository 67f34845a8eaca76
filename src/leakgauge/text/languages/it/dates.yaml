precedence: 5
months:
  - gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
short_months:
  - gen feb mar apr mag giu lug ago set ott nov dic
weekdays:
  - lunedì martedì mercoledì giovedì venerdì sabato domenica
day_ordinals: primo
day_suffixes: º °
day_range_links: al, e
day_month_links: di
month_year_links: del
date_prepositions: il, dal, al, del, in data
time_prepositions: alle, ore
around_a_year: anno dal del e nel tra
around_a_day: al alle autunno di estate fine il inizio inverno l metà ore primavera
before_other_numbers: alle camera codice conto letto numero ore stanza
