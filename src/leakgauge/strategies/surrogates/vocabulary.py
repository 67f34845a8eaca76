"""Word lists for surrogates. Generic words say what kind of thing a value is, and may stay in its surrogate."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _list(items: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in items.split(","))


def _each_to_its_group(*groups: str) -> dict[str, tuple[str, ...]]:
    return {word: tuple(group.split()) for group in groups for word in group.split()}


CONNECTIVES = _set("a an and at between by de for from in of on or per the to until with")

NUMBER_WORDS = _each_to_its_group(
    "one two three four five six seven eight nine",
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
    "twenty thirty forty fifty sixty seventy eighty ninety",
    "twenties thirties forties fifties sixties seventies eighties nineties",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
)
RELATED_WORDS = _each_to_its_group(
    "yesterday today tomorrow tonight",
    "last next this",
    "day week month year weekend quarter decade",
    "days weeks months years decades",
    "hour minute",
    "hours minutes seconds",
    "hourly daily weekly monthly yearly annual annually",
    "spring summer autumn winter fall",
    "morning noon afternoon evening night midnight",
    "christmas easter thanksgiving halloween",
    "early mid late",
    "hundred thousand million billion",
    "infant toddler child teenager adult",
)

MEASURE_WORDS = frozenset(RELATED_WORDS) | _set("""
    about after age aged ago almost approximately around before end few half later least less more nearly old
    over past previous same several since some than under within y o yo yr yrs t z utc gmt am pm clock
    usd eur gbp chf jpy cad aud inr pln sek try dollar dollars euro euros pound pounds sterling cent cents yen francs
    k m bn percent kg g mg ml l lb lbs km cm mm ft sq miles metres meters square acres hectares
""")
ORGANIZATION_WORDS = _set("""
    academy administrative agency airlines appeal appeals associates association authority bank board capital care
    center centre church city clinic club co college commission committee community company consulting corp
    corporation council county court department district energy federal financial foundation fund general gmbh
    government group health healthcare high holdings hospital hotel inc industries institute insurance international
    lab labs limited llc llp ltd ag sa bv plc media medical memorial ministry national office partners party
    pharmacy police prison regional research saint school services society solutions sons st state supreme systems
    tech technologies tribunal trust union university
""")
PLACE_WORDS = _set("""
    airport alley apartment apt av ave avenida avenue bay beach blvd boulevard box bridge building calle circle city
    close county court crescent ct district dr drive e east fl flat floor highway hill hospital hwy island lake lane
    ln mount mountain n ne no north nw park parkway pl place plaza po province rd region river road room route rue
    s se south sq square st station ste strasse straße street suite sw terrace trail unit valley via w way west
""")

GENDERS = (_list("male, female, non-binary"), _list("man, woman, person"), _list("boy, girl, child"), _list("M, F, X"))
NATIONALITIES = _list("""
    American, Argentine, Australian, Austrian, Belgian, Brazilian, British, Bulgarian, Canadian, Chilean, Chinese,
    Colombian, Croatian, Czech, Danish, Dutch, Egyptian, Estonian, Ethiopian, Filipino, Finnish, French, German,
    Ghanaian, Greek, Hungarian, Indian, Indonesian, Irish, Italian, Japanese, Kenyan, Korean, Mexican, Moroccan,
    Nigerian, Norwegian, Pakistani, Peruvian, Polish, Portuguese, Romanian, Russian, Spanish, Swedish, Swiss, Thai,
    Turkish, Ukrainian, Vietnamese
""")
RELIGIONS = _list("""
    agnostic, Anglican, atheist, Baptist, Buddhist, Catholic, Christian, Hindu, Jain, Jewish, Lutheran, Methodist,
    Muslim, Orthodox, Protestant, Quaker, Sikh, Taoist
""")
EDUCATION = _list("""
    apprenticeship, associate degree, bachelor's degree, doctorate, high school diploma, law degree, master's degree,
    nursing diploma, postgraduate certificate, teaching certificate, vocational diploma
""")
POLITICAL_VIEWS = _list("""
    centrist, conservative, Democrat, environmentalist, independent, liberal, libertarian, moderate, nationalist,
    progressive, Republican, social democrat, socialist
""")
