"""Dates in figures and in words, and times of day."""

import re

from leakgauge.text.languages import ALL_LANGUAGES, ENGLISH
from leakgauge.text.patterns import CONFIRMED, LIKELY, POSSIBLE, PatternRecognizer, any_of

_OTHER_MONTHS = ALL_LANGUAGES.month_names - ENGLISH.month_names
_MONTH = rf"(?:{any_of(ENGLISH.month_names)}|{any_of(_OTHER_MONTHS)})(?![a-z])"
_ENGLISH_MONTH = rf"{any_of(ENGLISH.month_names)}(?![a-z])"
_D, _M, _YEAR = r"(?:3[01]|[12]\d|0?[1-9])", r"(?:1[0-2]|0?[1-9])", r"(?:1[89]|20)\d\d"
_DAY = rf"{_D}(?:st|nd|rd|th|er|º)?"
_DAYS = rf"{_DAY}(?:(?: ?- ?| and | to ){_DAY})?"
_THEN_YEAR = rf"(?:\.?,?\s{{1,2}}(?:del? |of )?(?:{_YEAR}|'\d\d)|,{_YEAR})"
_CLOCK = r"(?:[01]?\d|2[0-3]):[0-5]\d"
_SECONDS = r":[0-5]\d(?:[.,]\d{1,9})?"
_AM_PM = r" ?[ap](?:m\b|\.m\b\.?)"
_ZONE = r"(?:z\b| ?[+-]\d\d:?\d\d\b| (?:utc|gmt|[ecmp][sd]t|ces?t|bst|ist)\b)?"
_THEN_TIME = rf"(?:[t :]{_CLOCK}(?:{_SECONDS})?(?:{_AM_PM})?{_ZONE})?"
_START, _END = r"(?<![^\W_])(?<!\d[-./])", r"(?![^\W_]|[./]\d)"
_VERB = re.compile(r"\d+ may|may \d+|\d+ mar(?:ch)?")


def _is_not_a_verb(value: str) -> bool:
    return not _VERB.fullmatch(value)


DATE = (
    PatternRecognizer(
        "date",
        rf"(?i){_START}(?:{_YEAR}([-/.]){_M}\1{_D}|{_D}([-/.]){_D}\2{_YEAR}|{_D}\. {_M}\. {_YEAR}){_THEN_TIME}"
        rf"(?:-(?:{_YEAR}[-/.]{_M}[-/.]{_D}|{_D}[-/.]{_D}[-/.]{_YEAR}))?{_END}(?!-\d)",
        CONFIRMED,
        min_digits=6,
        margin=4,
    ),
    PatternRecognizer(
        "date",
        rf"{_START}(?:{_D}([-/]){_D}\1\d\d|[0-3]\d\.[01]\d\.\d\d"
        rf"|{_M}/{_YEAR}|{_YEAR}[01]\d[0-3]\dT\d{{4,6}}Z?){_END}(?!-\d)",
        LIKELY,
        min_digits=4,
    ),
    PatternRecognizer(
        "date",
        rf"(?:{_YEAR}[年년] ?)?{_M}[月월] ?{_D}[日일]|{_YEAR}[年년] ?{_M}[月월]",
        CONFIRMED,
        substrings=("月", "월"),
        margin=6,
    ),
    PatternRecognizer(
        "date",
        rf"(?i)(?<![^\W_])(?:(?=\d)(?:{_D}([-/.]?){_MONTH}\1(?:{_YEAR}|\d\d){_THEN_TIME}|{_YEAR}[-/ ]{_MONTH}[-/ ]{_D}"
        rf"|{_DAYS}\.?\s{{1,2}}(?:day of |of |de )?(?:{_MONTH}{_THEN_YEAR}|{_ENGLISH_MONTH}))"
        rf"|(?=[a-z]{{3}})(?:{_ENGLISH_MONTH}(?:\.?\s{{1,2}}(?:the )?{_DAYS}(?:{_THEN_YEAR}| {_CLOCK}{_SECONDS})?"
        rf"|[-/](?:{_D}[-/])?(?:{_YEAR}|\d\d))|{_MONTH}{_THEN_YEAR}))(?![^\W_]|[.,:]\d\d\d\b)",
        CONFIRMED,
        check=_is_not_a_verb,
        min_digits=1,
        keywords=ALL_LANGUAGES.month_names,
        margin=12,
    ),
    PatternRecognizer(
        "date",
        rf"(?i)\b(?:(?:twenty|thirty)[ -])?{any_of(ENGLISH.day_ordinals)} (?:day )?of {_ENGLISH_MONTH}{_THEN_YEAR}?",
        LIKELY,
        substrings=("th of ", "st of ", "nd of ", "rd of ", " day of "),
        margin=20,
    ),
    PatternRecognizer("date", rf"{_START}(?:19|20)\d\d{_END}", POSSIBLE, min_digits=4),
    PatternRecognizer(
        "time",
        rf"(?i)(?<![\w:.])(?:{_CLOCK}(?:{_SECONDS}(?:{_AM_PM})?|{_AM_PM})|{_M}(?:\.[0-5]\d)?{_AM_PM}|(?<=at ){_CLOCK})"
        rf"{_ZONE}(?!\w|:\w)",
        LIKELY,
        min_digits=1,
        margin=4,
    ),
    PatternRecognizer("time", rf"(?<![\w:.]){_CLOCK}(?!\w|:\w)", POSSIBLE, min_digits=3),
)
