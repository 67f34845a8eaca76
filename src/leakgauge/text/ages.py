"""Reads an age, or a length of time, in whole years. What cannot be read with certainty is None."""

import re
from collections.abc import Sequence

from leakgauge.text.normalization import fold

TOP_AGE = 90
"""From here on, an age singles someone out."""
_OLDEST = 125

_TOKEN = re.compile(r"\d+|[^\W\d_]+|[+<>≤≥]")
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_BELOW_TWENTY = {word: number for number, word in enumerate(_SMALL.split())}
_TENS = {
    stem + ending: 10 * tens
    for tens, stem in enumerate(("twent", "thirt", "fort", "fift", "sixt", "sevent", "eight", "ninet"), 2)
    for ending in ("y", "ies")
}
_UNITS = {
    1: "y yo yr yrs year years jahr jahre jahren jährig jährige jähriger jährigen an ans año años ano anos anni jaar",
    12: "mo month months",
    52: "wk wks week weeks",
    365: "day days",
}
_PER_YEAR = {fold(word): count for count, listed in _UNITS.items() for word in listed.split()}
_AROUND_AN_AGE = """a age aged alt and boy de early edad f female girl her his in late m male man mid my o of old s
    their woman"""
_FILLERS = frozenset(_AROUND_AN_AGE.split())
_TOP_AGE_HINT = re.compile(r"9\d|\d{3}|ninet[iy]|hundred|nonagenarian|centenarian")
_TOP_NUMBER = rf"""
    (?<![\d.,])(?:9\d|1[01]\d)(?:[.,]\d)?
    | ninety(?:[-\ ](?:{"|".join(_SMALL.split()[1:10])}))?
    | (?:a|one)[-\ ]hundred(?:[-\ ](?:and[-\ ])?(?:{"|".join(_BELOW_TWENTY)})\b)?
    | (?:\w{{3,6}}und)?neunzig | (?:ein)?hundert\w{{0,12}}? | \w{{0,7}}negentig | honderd\w{{0,12}}?
    | noventa(?:\ [ye]\ \w+)? | cien | cem | (?:ciento|cento\ e)\ \w+ | novant\w+ | cento\w*
    | quatre[-\ ]vingts?[-\ ](?:dix(?:[-\ ](?:sept|huit|neuf))?|onze|douze|treize|quatorze|quinze|seize)
    | (?:nonante|cent)(?:[-\ ]\w+)?
"""
_TOP_AGE = re.compile(
    rf"""(?ix) \b(?:{_TOP_NUMBER})
        (?=[-\ ]?(?:(?:years?|yrs?|y[/.]?o[mf]?|jahren?|ans|a[ñn]os|anni|jaar)\b|jährig|jarig))
    | (?:(?<=\bage\ )|(?<=\baged\ )|(?<=\bturned\ ))(?:{_TOP_NUMBER})\b
    | (?:(?<=\bhis\ )|(?<=\bher\ )|(?<=\bearly\ )|(?<=\bmid[-\ ])|(?<=\blate\ ))nineties\b
    | \b(?:nonagenarian|centenarian)s?\b"""
)
_PARTS_OF_A_DURATION = re.compile(r"(?<=[a-z]), (?:and )?|(?<=[a-z]) and (?!a half)")


def read_age(value: str) -> int | None:
    tokens = _TOKEN.findall(fold(value))
    units = {_PER_YEAR[token] for token in tokens if token in _PER_YEAR} or {1}
    number = _read_number([token for token in tokens if token not in _PER_YEAR and token not in _FILLERS])
    if number is None or len(units) > 1:
        return None
    years = number // units.pop()
    return years if years <= _OLDEST else None


def read_duration(value: str) -> int | None:
    """Of "six weeks" or "2 years and 3 months", but not of "six weeks ago", which points at a day."""
    years = 0
    for part in _PARTS_OF_A_DURATION.split(fold(value).replace(" and a half", "")):
        *count, unit = _TOKEN.findall(part) or [""]
        if unit not in _PER_YEAR or (number := _read_number(count)) is None:
            return None
        years += number // _PER_YEAR[unit]
    return years


def may_hold_top_age(value: str) -> bool:
    """For a value that is not known to be an age, such as "93-year-old widow" or "born 1931"."""
    return bool(_TOP_AGE_HINT.search(fold(value)) or find_top_ages(value))


def find_top_ages(text: str) -> list[tuple[int, int]]:
    """The whole number of each age over 89 that its words announce, in digits or spelt out."""
    return [found.span() for found in _TOP_AGE.finditer(text)]


def _read_number(tokens: Sequence[str]) -> int | None:
    match tokens:
        case [digits] if digits.isdecimal() and len(digits) <= 3:
            return int(digits)
        case ["hundred", *rest] | ["one", "hundred", *rest]:
            more = _read_number(rest[:3]) if rest else 0
            return None if more is None else 100 + more
        case [word]:
            return _TENS.get(word, _BELOW_TWENTY.get(word))
        case [tens, unit] if tens in _TENS and 0 < _BELOW_TWENTY.get(unit, 0) < 10:
            return _TENS[tens] + _BELOW_TWENTY[unit]
    return None
