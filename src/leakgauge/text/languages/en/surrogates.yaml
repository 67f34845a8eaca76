# Records in every language use these lists. Any change gives English records other surrogates under the same key.
connectives: a an and at between by de for from in of on or per the to until with
foreign_name_words: bin da de del della den der di du frau herr ibn mlle mme sra van von
foreign_months: es fr de it
date_links: of de del
number_words:
  - one two three four five six seven eight nine
  - ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
  - twenty thirty forty fifty sixty seventy eighty ninety
  - twenties thirties forties fifties sixties seventies eighties nineties
  - first second third fourth fifth sixth seventh eighth ninth tenth
related_words:
  - yesterday today tomorrow tonight
  - last next this
  - day week month year weekend quarter decade
  - days weeks months years decades
  - hour minute
  - hours minutes seconds
  - hourly daily weekly monthly yearly annual annually
  - spring summer autumn winter fall
  - morning noon afternoon evening night midnight
  - christmas easter thanksgiving halloween
  - early mid late
  - hundred thousand million billion
  - infant toddler child teenager adult
measure_words:
  about acres after age aged ago almost am approximately around aud before bn cad cent cents chf clock cm dollar
  dollars end eur euro euros few francs ft g gbp gmt half hectares inr jpy k kg km l later lb lbs least less m meters
  metres mg miles ml mm more nearly o old over past percent pln pm pound pounds previous same sek several since some
  sq square sterling t than try under usd utc within y yen yo yr yrs z
organization_words:
  academy administrative agency airlines appeal appeals associates association authority bank board capital care
  center centre church city clinic club co college commission committee community company consulting corp corporation
  council county court department district energy federal financial foundation fund general government group health
  healthcare high holdings hospital hotel inc industries institute insurance international lab labs limited llc llp
  ltd media medical memorial ministry national office partners party pharmacy plc police prison regional research
  saint school services society solutions sons st state supreme systems tech technologies tribunal trust union
  university ag bv gmbh sa
place_words:
  airport alley apartment apt av ave avenue bay beach blvd boulevard box bridge building circle city close county
  court crescent ct district dr drive e east fl flat floor highway hill hospital hwy island lake lane ln mount
  mountain n ne no north nw park parkway pl place plaza po province rd region river road room route s se south sq
  square st station ste street suite sw terrace trail unit valley w way west avenida calle rue strasse straße via
  crossing esplanade gardens grove loop mews parade pike quay row walk wharf
genders:
  - male, female, non-binary
  - man, woman, person
  - boy, girl, child
  - M, F, X
nationalities:
  American, Argentine, Australian, Austrian, Belgian, Brazilian, British, Bulgarian, Canadian, Chilean, Chinese,
  Colombian, Croatian, Czech, Danish, Dutch, Egyptian, Estonian, Ethiopian, Filipino, Finnish, French, German,
  Ghanaian, Greek, Hungarian, Indian, Indonesian, Irish, Italian, Japanese, Kenyan, Korean, Mexican, Moroccan,
  Nigerian, Norwegian, Pakistani, Peruvian, Polish, Portuguese, Romanian, Russian, Spanish, Swedish, Swiss, Thai,
  Turkish, Ukrainian, Vietnamese
religions:
  agnostic, Anglican, atheist, Baptist, Buddhist, Catholic, Christian, Hindu, Jain, Jewish, Lutheran, Methodist,
  Muslim, Orthodox, Protestant, Quaker, Sikh, Taoist
education:
  apprenticeship, associate degree, bachelor's degree, doctorate, high school diploma, law degree, master's degree,
  nursing diploma, postgraduate certificate, teaching certificate, vocational diploma
political_views:
  centrist, conservative, Democrat, environmentalist, independent, liberal, libertarian, moderate, nationalist,
  progressive, Republican, social democrat, socialist
