street_types: street st road rd avenue ave boulevard blvd lane ln crescent terrace parkway pkwy highway hwy
ambiguous_street_types:
  drive dr court ct place pl way close circle cir square sq gardens grove mews row trail walk hill park plaza alley
  loop pike heights quay wharf parade rise
not_in_street_names:
  disk external flash hard wheel
  a an and the of on in at to for from by with down up off across along per or is was my our your this that one two
  mile miles km minute minutes min mins hour hours year years people cars
place_prefixes: new north south east west upper lower lake port fort mount saint san santa
unit_words: apt apartment suite ste unit flat
