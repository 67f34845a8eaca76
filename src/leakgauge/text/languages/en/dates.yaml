precedence: 1
months:
  - january february march april may june july august september october november december
  - jan feb mar apr may jun jul aug sep oct nov dec
other_month_names: sept
weekdays:
  - monday tuesday wednesday thursday friday saturday sunday
  - mon tue wed thu fri sat sun
day_ordinals:
  first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
  sixteenth seventeenth eighteenth nineteenth twentieth thirtieth
day_suffixes: st nd rd th
day_range_links: and, to
day_month_links: day of, of
month_year_links: of
time_prepositions: at
around_a_year: and between from in of s since the to until year
around_a_day:
  a am at autumn bst cest cet cst day early edt est fall gmt late m mid o on p pdt pm pst spring summer t thirty twenty
  utc winter z
before_other_numbers:
  account acct apt at badge bed box card case code ending ext extension id mrn no nr number pin room ssn suite ticket
  unit
hour_words: h hours hr hrs
