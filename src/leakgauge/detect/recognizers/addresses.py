"""Street addresses, postcodes and coordinates."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from leakgauge.detect.recognizers.local import LocalRecognizer, in_any_case, keywords_of
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES, BESIDES_ENGLISH, ENGLISH
from leakgauge.text.languages.vocabulary import Vocabulary
from leakgauge.text.patterns import LETTER, LIKELY, LOWER, SURE, UPPER, PatternRecognizer, any_capitalized, any_of
from leakgauge.text.view import NormalizedView, Stretch

_TYPES = ALL_LANGUAGES.street_types
_AMBIGUOUS_TYPES = ALL_LANGUAGES.ambiguous_street_types
_ENDINGS = ALL_LANGUAGES.street_endings
_TYPES_AFTER_NUMBER = ALL_LANGUAGES.street_types_after_number
_TYPES_BEFORE_NAME = ALL_LANGUAGES.street_types_before_name
_US_STATES = """AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND
    OH OK OR PA PR RI SC SD TN TX UT VT VA WA WV WI WY"""

_NAME = rf"[{UPPER}][{LETTER}'-]{{1,24}}+"
_CONNECTIVE = rf"(?:(?i:{any_of(ALL_LANGUAGES.street_connectives)}) |[dl]')"
_MONTH = in_any_case(ALL_LANGUAGES.month_names)
# Streets are named after people and after days: Via G. Verdi, Rua 25 de Abril, rue du 8 Mai 1945.
_NAME_PART = (
    rf"{_CONNECTIVE}{{0,2}}(?:\d\d?(?:er|º)? {_CONNECTIVE}?{_MONTH}(?: 1[789]\d\d)?"
    rf"|(?:[{UPPER}][a-z]{{0,3}}\. ?){{0,2}}{_NAME})"
)
_NAMES = rf"{_NAME_PART}(?: {_NAME_PART}){{0,4}}"
_HOUSE = r"\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?"
_START = r"(?<![\w$€£])(?<!\d[-.,:/])"
_WORD = (
    rf"(?!(?i:{any_of(ALL_LANGUAGES.not_in_street_names)}) )"
    rf"(?:[{LETTER}][{LETTER}'-]{{0,24}}+|(?i:[nsew]|st|mt)\.|\d{{1,3}}(?i:st|nd|rd|th))"
)
_FLAT = rf"(?i:{any_of(ENGLISH.unit_words)}\.? #?|#)(?:\d{{1,5}}[A-Za-z]?|[A-Z]\d{{0,4}})\b"
_QUADRANT_AND_FLAT = rf"\b(?: [NS][EW]\b)?(?:\.?,? {_FLAT})?"

_WORD_END = rf"(?![\w{LETTER}])"
_NUMBER_WORD = rf"(?:{in_any_case(ALL_LANGUAGES.house_number_words)}\.? ?)?"
_DOOR = in_any_case(ALL_LANGUAGES.door_words)
_UNIT = (
    rf"(?:{in_any_case(ALL_LANGUAGES.unit_words)}\.? ?{_NUMBER_WORD}(?:\d{{1,4}}[A-Za-zºª°]?|(?<=[ .])[A-Z]\d{{0,3}})"
    rf"|\d\d?(?:\.?[ºª°]|\.|[eè]me|er|e)? ?{in_any_case(ALL_LANGUAGES.floor_words)}"
    rf"|\d\d?\.?[ºª°](?:[ -]?[A-Z]|{_DOOR})?|{_DOOR}(?: [A-Z])?(?! [{LOWER}]{{2}})){_WORD_END}"
)
_UNITS = rf"(?:(?:\.?, ?|\.? - |\.? |/){_UNIT}){{0,4}}"
_HOUSE_AFTER_NAME = (
    rf"(?:\d{{1,5}}(?:[A-Za-z]| [a-dA-D](?=[,\n]|$))?(?:[-/]\d{{1,4}}){{0,2}}(?:[-/](?:[A-H]|I{{1,3}}))?"
    rf"|{in_any_case(ALL_LANGUAGES.without_number)})\b{_UNITS}"
)
_HOUSE_BEFORE_NAME = rf"{_HOUSE}(?: ?(?:bis|ter))?,?"
_POSTCODE = r"(?:(?:[A-Z]{1,2}-)?\d{5}(?:-\d{3})?|(?:[A-Z]{1,2}-)?\d{4}(?:-\d{3}| ?[A-Z]{2}(?= ))?)"
_BEFORE_POSTCODE = r"\.?(?:,? {0,2}\r?\n {0,8}|, ?| - | )"
_NOT_STREETS = tuple(ALL_LANGUAGES.not_streets)


class _Street(PatternRecognizer):
    """Also finds the postcode and the town that follow the street."""

    def find(self, view: NormalizedView, places: Iterable[Stretch] | None = None) -> Iterable[Span]:
        return [span for street in super().find(view, places) for span in (street, *_town_after(view, street))]


class _LocalStreet(_Street, LocalRecognizer):
    pass


def _town_after(view: NormalizedView, street: Span) -> Iterator[Span]:
    if found := _town_pattern().match(view.text, street.end):
        yield Span(*found.span("postcode"), "postcode", LIKELY)
        yield Span(*found.span("town"), "city", LIKELY)


@cache
def _town_pattern() -> re.Pattern[str]:
    prefix = any_capitalized(ALL_LANGUAGES.place_prefixes | ALL_LANGUAGES.town_prefixes)
    return re.compile(rf"{_BEFORE_POSTCODE}(?P<postcode>{_POSTCODE}),? {{1,2}}(?P<town>(?:{prefix} )?{_NAME})")


def _is_no_ordinary_word(street: str) -> bool:
    return not street.lower().partition(" ")[0].endswith(_NOT_STREETS)


def _before_a_house_number(endings: Iterable[str]) -> tuple[str, ...]:
    """Only an abbreviation may touch the number."""
    return tuple(ending if ending.endswith(".") else f"{ending} " for ending in sorted(endings))


def _local_forms(code: str, words: Vocabulary) -> Iterator[PatternRecognizer]:
    if endings := words.any_case_street_endings:
        yield _LocalStreet(
            "street_address",
            rf"(?<![{LETTER}-])[{LETTER}][{LETTER}-]{{2,30}}{in_any_case(endings)}(?: |(?<=\.)){_HOUSE_AFTER_NAME}",
            LIKELY,
            check=_is_no_ordinary_word,
            substrings=_before_a_house_number(endings),
            min_digits=1,
            margin=48,
            language=code,
            unless_english=True,
        )
    if words.ambiguous_street_endings or words.street_openers:
        yield _Street(
            "street_address",
            rf"(?<![{LETTER}-])(?:{any_of(words.street_openers)} (?:{_NAME} )?{_NAME}"
            rf"|[{UPPER}][{LETTER}-]{{2,30}}{in_any_case(words.ambiguous_street_endings)}) {_HOUSE_AFTER_NAME}"
            rf"(?={_BEFORE_POSTCODE}{_POSTCODE} [{UPPER}])",
            LIKELY,
            min_digits=5,
            margin=40,
        )
    types = words.local_street_types | words.street_types_before_name | words.street_types_after_number
    if types:
        kind = rf"{in_any_case(types)}(?:\.? |(?<=[./]))"
        number_first = (
            rf"|{_START}{_HOUSE_BEFORE_NAME} {kind}{_NAMES}{_UNITS}" if words.street_types_after_number else ""
        )
        yield _LocalStreet(
            "street_address",
            rf"(?<![\w{LETTER}/.]){kind}{_NAMES},? {_NUMBER_WORD}{_HOUSE_AFTER_NAME}{number_first}",
            LIKELY,
            min_digits=0 if words.without_number else 1,
            substrings=tuple(sorted({one if one[-1] in "./" else one + end for one in types for end in " ."})),
            keywords=keywords_of(types),
            margin=72,
            language=code,
        )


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
    _Street(
        "street_address",
        rf"(?<![{LETTER}-])[{UPPER}](?:[{LETTER}-]{{2,30}}{any_of(_ENDINGS)}"
        rf"|[{LOWER}]{{2,24}}+(?: |(?:-[{LETTER}]{{2,24}}){{0,3}}-){any_capitalized(_ENDINGS)})"
        rf"(?: |(?<=\.)){_HOUSE_AFTER_NAME}",
        LIKELY,
        check=_is_no_ordinary_word,
        substrings=_before_a_house_number(_ENDINGS),
        min_digits=1,
        margin=48,
    ),
    _Street(
        "street_address",
        rf"{_START}{_HOUSE_BEFORE_NAME} {in_any_case(_TYPES_AFTER_NUMBER)} "
        rf"(?:{_NAMES}|{_CONNECTIVE}{{1,2}}[{LOWER}]{{3,24}}){_UNITS}",
        LIKELY,
        min_digits=1,
        keywords=_TYPES_AFTER_NUMBER,
        margin=56,
    ),
    _Street(
        "street_address",
        rf"\b(?:{any_capitalized(_TYPES_BEFORE_NAME)}|{any_of(ALL_LANGUAGES.lower_case_street_types)})"
        rf"\.? {_NAMES},? {_NUMBER_WORD}{_HOUSE_AFTER_NAME}",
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
    *(form for code, words in BESIDES_ENGLISH.items() for form in _local_forms(code, words)),
)
