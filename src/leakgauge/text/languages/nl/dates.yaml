months:
  - januari februari maart april mei juni juli augustus september oktober november december
short_months:
  - jan feb mrt apr mei jun jul aug sep okt nov dec
weekdays:
  - maandag dinsdag woensdag donderdag vrijdag zaterdag zondag
day_ordinals: eerste tweede derde
day_suffixes: e ste de
day_range_links: t/m, tot, tot en met, en
date_prepositions: op, vanaf, sinds, d.d.
time_prepositions: om, rond
around_a_year: en in jaar sinds tot tussen vanaf
around_a_day: begin d eind half herfst lente medio najaar om op uur van voorjaar winter zomer
before_other_numbers: kamer nummer om postbus rekening
hour_words: uur
