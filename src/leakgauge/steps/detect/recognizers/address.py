"""Street addresses, postcodes and coordinates."""

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import LETTER, LIKELY, LOWER, SURE, UPPER, PatternRecognizer, any_capitalized, any_of

_TYPES = ALL_LANGUAGES.street_types
_AMBIGUOUS_TYPES = ALL_LANGUAGES.ambiguous_street_types
_ENDINGS = ALL_LANGUAGES.street_endings
_TYPES_AFTER_NUMBER = ALL_LANGUAGES.street_types_after_number
_TYPES_BEFORE_NAME = ALL_LANGUAGES.street_types_before_name
_US_STATES = """AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND
    OH OK OR PA PR RI SC SD TN TX UT VT VA WA WV WI WY"""

_NAME = rf"[{UPPER}][{LETTER}'-]{{1,24}}+"
_CONNECTIVE = rf"(?:(?i:{any_of(ALL_LANGUAGES.street_connectives)}) |[dl]')"
_NAMES = rf"(?:{_CONNECTIVE}{{0,2}}{_NAME})(?: {_CONNECTIVE}{{0,2}}{_NAME}){{0,3}}"
_HOUSE = r"\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?"
_START = r"(?<![\w$€£])(?<!\d[-.,:/])"
_WORD = (
    rf"(?!(?i:{any_of(ALL_LANGUAGES.not_in_street_names)}) )"
    rf"(?:[{LETTER}][{LETTER}'-]{{0,24}}+|(?i:[nsew]|st|mt)\.|\d{{1,3}}(?i:st|nd|rd|th))"
)
_FLAT = r"(?i:(?:apt|apartment|suite|ste|unit|flat)\.? #?|#)(?:\d{1,5}[A-Za-z]?|[A-Z]\d{0,4})\b"
_QUADRANT_AND_FLAT = rf"\b(?: [NS][EW]\b)?(?:\.?,? {_FLAT})?"

ADDRESS = (
    PatternRecognizer(
        "street_address",
        rf"{_START}(?:{_FLAT}, )?{_HOUSE},? (?:{_WORD} ){{1,4}}(?i:{any_of(_TYPES)}){_QUADRANT_AND_FLAT}",
        LIKELY,
        min_digits=1,
        keywords=_TYPES,
        margin=56,
    ),
    PatternRecognizer(
        "street_address",
        rf"{_START}(?:{_FLAT}, )?(?!(?:19|20)\d\d ){_HOUSE} (?:(?=[A-Z][a-z.]){_WORD} ){{1,3}}"
        rf"{any_capitalized(_AMBIGUOUS_TYPES)}(?!\.? [A-Z][a-z]+ [a-z]| of ){_QUADRANT_AND_FLAT}",
        LIKELY,
        min_digits=1,
        keywords=_AMBIGUOUS_TYPES,
        margin=48,
    ),
    PatternRecognizer(
        "street_address",
        rf"(?<![{LETTER}-])[{UPPER}](?:[{LETTER}-]{{2,30}}{any_of(_ENDINGS)}"
        rf"|[{LOWER}]{{2,24}}+[ -]{any_capitalized(_ENDINGS)})"
        rf" {_HOUSE}\b",
        LIKELY,
        substrings=tuple(f"{ending} " for ending in sorted(_ENDINGS)),
        min_digits=1,
        margin=8,
    ),
    PatternRecognizer(
        "street_address",
        rf"{_START}{_HOUSE}(?: bis| ter)?,? (?i:{any_of(_TYPES_AFTER_NUMBER)}) "
        rf"(?:{_NAMES}|{_CONNECTIVE}{{1,2}}[{LOWER}]{{3,24}})",
        LIKELY,
        min_digits=1,
        keywords=_TYPES_AFTER_NUMBER,
        margin=56,
    ),
    PatternRecognizer(
        "street_address",
        rf"\b(?:{any_capitalized(_TYPES_BEFORE_NAME)}|{any_of(ALL_LANGUAGES.lower_case_street_types)})"
        rf"\.? {_NAMES},? (?:n[º°o]\.? ?)?{_HOUSE}\b",
        LIKELY,
        min_digits=1,
        keywords=_TYPES_BEFORE_NAME,
        margin=56,
    ),
    PatternRecognizer(
        "street_address",
        rf"(?i)\b(?:p\.? ?o\.? box|post office box|{any_of(ALL_LANGUAGES.post_boxes)}) #?\d{{1,6}}\b",
        SURE,
        min_digits=1,
        keywords={"box", *ALL_LANGUAGES.post_boxes},
        margin=16,
    ),
    PatternRecognizer(
        "postcode",
        rf"(?<=[a-z,] ){any_of(_US_STATES)}(?<![a-z] ID),? (?P<value>\d{{5}}(?:-\d{{4}})?)\b(?!-)",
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
