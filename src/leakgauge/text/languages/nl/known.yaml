word_names:
  bakker berg boer bos brouwer bruin dam dijk goed graaf groen groot haan hoek jong klein kok koning kort lang leeuw
  meer mol roos smid snel sterk visser vos wit zwart
determiners: een geen heel mijn zijn
before_a_name: bedankt beste groet groeten hoi
before_a_place: naar uit
after_a_name: belde belt vraagt wil zegt
opening_names: hoop kan kom wil
not_after_a_name: ik je we
legal_forms: bv nv vof
