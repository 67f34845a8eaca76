numerals:
  - zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty/twenties thirty/thirties forty/forties fifty/fifties sixty/sixties seventy/seventies
    eighty/eighties ninety/nineties hundred/one_hundred/a_hundred
number_links: and
year_units: y yo yr yrs year years
month_units: mo month months
week_units: wk wks week weeks
day_units: day days
halves: and a half
around_an_age: a age aged an boy early f female girl her his in late m male man mid my o of old s their woman
years_of_age: year years yr yrs yo yom yof y/o y/om y/of y.o y.om y.of
after_an_age: year old, years old, yr old, yrs old, year of age, years of age, yr of age, yrs of age, yo, y/o, y.o
before_an_age: age, aged
before_a_stated_age: i am, i'm, he is, she is, he's, she's, turned, turning
before_a_top_age: turned
before_a_decade_of_age: his her early mid late
top_age_stems: nineti ninety hundred
top_age_nouns: nonagenarian nonagenarians centenarian centenarians
