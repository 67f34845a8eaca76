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
frequencies: hourly daily nightly weekly fortnightly monthly quarterly yearly annually
