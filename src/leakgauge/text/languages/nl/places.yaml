street_endings: straat weg laan gracht plein kade dijk singel dreef steeg plantsoen
any_case_street_endings: straat weg laan gracht plein singel dreef plantsoen
ambiguous_street_endings: hof markt park pad wal baan
not_streets:
  onderweg snelweg overweg omweg terugweg heenweg verreweg grofweg ruwweg simpelweg opslaan overslaan verslaan afslaan
  inslaan aanslaan toeslaan blokkade
unit_words: bus app
floor_words: verdieping etage
door_words: hs
post_boxes: postbus
town_prefixes: den sint
