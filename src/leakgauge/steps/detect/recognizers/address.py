"""Street addresses, postcodes and coordinates."""

from leakgauge.text.patterns import LETTER, LIKELY, LOWER, SURE, UPPER, PatternRecognizer, any_of

_STREETS = "street st road rd avenue ave boulevard blvd lane ln crescent terrace parkway pkwy highway hwy"
# Everyday words too: a street only after a name in capitals.
_PLACES = """drive dr court ct place pl way close circle cir square sq gardens grove mews row trail walk hill park
    plaza alley loop pike heights quay wharf parade rise"""
_JOINED = "straße strasse str\\. weg platz allee gasse ufer straat laan gracht plein gatan vägen vej gade veien katu"
_FRENCH = "rue avenue boulevard bd chemin impasse allée quai"
_LEADING = "calle avenida avda carrera paseo plaza via viale piazza corso rua travessa ul ulica jalan jl"
_STATES = """AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH
    OK OR PA PR RI SC SD TN TX UT VT VA WA WV WI WY"""
_NOT_IN_A_NAME = """a an and the of on in at to for from by with down up off across along per or is was my our your this
    that one two miles? km minutes? mins? hours? years? people cars"""

_NAME = rf"[{UPPER}][{LETTER}'-]{{1,24}}+"
_PARTICLE = r"(?:(?i:de|du|des|del|della|dei|di|da|do|dos|das|la|le|les|los|las) |[dl]')"
_NAMES = rf"(?:{_PARTICLE}{{0,2}}{_NAME})(?: {_PARTICLE}{{0,2}}{_NAME}){{0,3}}"
_HOUSE = r"\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?"
_START = r"(?<![\w$€£])(?<!\d[-.,:/])"
_WORD = (
    rf"(?!(?i:{any_of(_NOT_IN_A_NAME)}) )"
    rf"(?:[{LETTER}][{LETTER}'-]{{0,24}}+|(?i:[nsew]|st|mt)\.|\d{{1,3}}(?i:st|nd|rd|th))"
)
_FLAT = r"(?i:(?:apt|apartment|suite|ste|unit|flat)\.? #?|#)(?:\d{1,5}[A-Za-z]?|[A-Z]\d{0,4})\b"
_AFTER = rf"\b(?: [NS][EW]\b)?(?:\.?,? {_FLAT})?"

ADDRESS = (
    PatternRecognizer(
        "street_address",
        rf"{_START}(?:{_FLAT}, )?{_HOUSE},? (?:{_WORD} ){{1,4}}(?i:{any_of(_STREETS)}){_AFTER}",
        LIKELY,
        min_digits=1,
        keywords=_STREETS,
        margin=56,
    ),
    PatternRecognizer(
        "street_address",
        rf"{_START}(?:{_FLAT}, )?(?!(?:19|20)\d\d ){_HOUSE} (?:(?=[A-Z][a-z.]){_WORD} ){{1,3}}"
        rf"{any_of(_PLACES.title())}(?!\.? [A-Z][a-z]+ [a-z]| of ){_AFTER}",
        LIKELY,
        min_digits=1,
        keywords=_PLACES,
        margin=48,
    ),
    PatternRecognizer(
        "street_address",
        rf"(?<![{LETTER}-])[{UPPER}](?:[{LETTER}-]{{2,30}}{any_of(_JOINED)}"
        rf"|[{LOWER}]{{2,24}}+[ -]{any_of(_JOINED.title())})"
        rf" {_HOUSE}\b",
        LIKELY,
        substrings=tuple(word.replace("\\", "") + " " for word in _JOINED.split()),
        min_digits=1,
        margin=8,
    ),
    PatternRecognizer(
        "street_address",
        rf"{_START}{_HOUSE}(?: bis| ter)?,? (?i:{any_of(_FRENCH)}) (?:{_NAMES}|{_PARTICLE}{{1,2}}[{LOWER}]{{3,24}})",
        LIKELY,
        min_digits=1,
        keywords=_FRENCH,
        margin=56,
    ),
    PatternRecognizer(
        "street_address",
        rf"\b(?:{any_of(_LEADING.title())}|calle|rua|ul)\.? {_NAMES},? (?:n[º°o]\.? ?)?{_HOUSE}\b",
        LIKELY,
        min_digits=1,
        keywords=_LEADING,
        margin=56,
    ),
    PatternRecognizer(
        "street_address",
        r"(?i)\b(?:p\.? ?o\.? box|post office box|postfach|postbus) #?\d{1,6}\b",
        SURE,
        min_digits=1,
        keywords="box postfach postbus",
        margin=16,
    ),
    PatternRecognizer(
        "postcode",
        rf"(?<=[a-z,] ){any_of(_STATES)}(?<![a-z] ID),? (?P<value>\d{{5}}(?:-\d{{4}})?)\b(?!-)",
        LIKELY,
        min_digits=5,
        margin=4,
    ),
    PatternRecognizer(
        "postcode",  # United Kingdom, Canada
        r"\b(?:[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d(?![GMKT]B|[AP]M)[ABD-HJLNP-UW-Z]{2}"
        r"|[A-CEGHJ-NPR-TVXY]\d[A-Z] ?\d[A-Z]\d)\b",
        LIKELY,
        min_digits=2,
    ),
    PatternRecognizer(
        "coordinates",
        r"(?<![\w.-])(?:-?[1-8]?\d\.\d{4,15}°?(?: ?[NS])?, ?-?(?!0\.\d+,)(?:1[0-7]\d|\d\d?)\.\d{4,15}(?:°? ?[EW]\b)?"
        r"|\d\d?°[\d.'′″\" ]{2,16}[NS],? ?\d{1,3}°[\d.'′″\" ]{2,16}[EW]\b)",
        LIKELY,
        "gps coordinates location lat latitude",
        check=lambda value: not value.lstrip("-").startswith("0."),
        min_digits=6,
        margin=4,
    ),
)
