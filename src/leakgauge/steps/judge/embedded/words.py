"""The word lists of the judge's rules. They are apart from the detector's, so that the two miss different values."""

NUMBERS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand"""
CURRENCIES = (
    "dollars euros pounds francs marks liras lira zlotys kronor kroner crowns schillings roubles rupees pesos yen"
)
INSTITUTIONS = """Academy Association Bank Center Centre Church Clinic College Company Council Court GmbH Hospital Inc
    Infirmary Institute LLC Ltd Municipality Police Prison School University"""
# Words that begin the name of a kind of organization, or of one too large to identify anyone.
GENERIC_ORGANIZATION_WORDS = """A Appeals Cassation Commonwealth First Second Third Fourth Fifth Section Ministry
    Registry Tribunal Foreign Affairs Office Administrative An Appeal Assize At By Chamber Circuit City Civil Commission
    Constitutional Convention County Court Criminal Crown District Divisional European Federal For Government Grand High
    Higher Human In Labour Medical Military National On Regional Rights Rules Security State Supreme The This"""
# Words that end the name of a law, a measure or a department.
DOCUMENT_NAME_ENDINGS = """Act Agreement Code Constitution Form Procedure Rule Treaty Criteria Department Desk Diabetes
    Disease Freedoms Guidelines Index Law Number Policy Protocol Regulation Regulations Scale Score Service Services
    Study Support Syndrome Team Test"""
PENALTIES = "death (?:penalty|sentence)|life (?:imprisonment|sentence)|suspended sentence|house arrest"
DEMOGRAPHIC_TERMS = "asian bisexual black christian disabled gay hindu jewish married muslim pregnant sikh trans white"
UNITS = """years months weeks days hours minutes seconds times points units doses tablets criteria guidelines steps ways
    items results characters digits attempts"""
DRUGS = "amphetamine cannabis cocaine diamorphine ecstasy hashish heroin marijuana methadone methamphetamine opium"
FUNCTION_WORDS = "a after and at but by for from in of on or since the to under until when with"
OCCUPATIONS = """accountant actor architect baker barrister builder businessman businesswoman carpenter cashier chef
    cleaner clerk dancer dentist doctor driver electrician engineer farmer firefighter journalist lawyer lecturer
    librarian mechanic midwife miner musician nurse officer paramedic pensioner pharmacist pilot plumber politician
    priest professor programmer soldier student surgeon teacher waiter waitress welder"""
