"""A day of the calendar, in numbers or with its month's name in any language."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from leakgauge.detect.known.base import Key, Match
from leakgauge.detect.known.tokens import Tokens
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.patterns import any_of

_MONTHS = defaultdict(set[int], {"sept": {9}})
for _row in (*WORDS.months, *WORDS.short_months):
    for _number, _name in enumerate(_row, 1):
        _MONTHS[_name].add(_number)

_NAME = rf"(?<![^\W\d_])(?P<name>{any_of(_MONTHS)})(?![^\W\d_])"
_DAY = rf"(?P<day>\d\d?)(?!\d)(?:{any_of(WORDS.day_suffixes)})?"
_GAP = rf"(?:\.?,? {any_of({*WORDS.day_month_links, *WORDS.month_year_links, 'the'})} |[ ,./'-]{{0,3}})"
_YEAR = r"(?P<year>\d{4}|\d\d(?![:.]\d))(?!\d)"
_ANY_YEAR = "*"
_FORMS = [
    re.compile(rf"(?<!\d)(?:{form})", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})(?:[-/.年년] ?| )(?P<month>\d\d?)(?:[-/.月월] ?| )(?P<day>\d\d?)(?!\d)[日일]?",
        r"(?P<either>\d\d?)(?:[-/.] ?| )(?P<other>\d\d?)(?:[-/.] ?| )(?P<year>\d{4}|\d\d)(?!\d)",
        r"(?P<year>\d{4}|\d\d)(?P<month>\d\d)(?P<day>\d\d)(?!\d)",
        r"(?P<either>\d\d)(?P<other>\d\d)(?P<year>\d{4}|\d\d)(?!\d)",
        rf"(?P<year>\d{{4}})[-/ ]{_NAME}[-/ ]{_DAY}",
        rf"{_DAY}{_GAP}{_NAME}(?:{_GAP}{_YEAR})?",
    )
] + [re.compile(rf"{_NAME}{_GAP}{_DAY}(?:{_GAP}{_YEAR})?", re.IGNORECASE)]


class _Reading(NamedTuple):
    year: str
    """Of two or four digits, or empty."""
    month: int
    day: int

    def key(self, year: str) -> str:
        return f"{self.month}/{self.day}/{year[-2:]}"

    def agrees_with(self, other: "_Reading") -> bool:
        return self[1:] == other[1:] and (self.year.endswith(other.year) or other.year.endswith(self.year))


class DateForms:
    def __init__(self, value: str) -> None:
        """03/07/1984 may be either of two days, so both are looked for."""
        self._readings = [reading for _, _, reading in _read_dates(value)]

    def keys(self) -> set[Key]:
        with_year = {Key(one.key(one.year or _ANY_YEAR), one.year) for one in self._readings}
        return with_year | {Key(one.key("")) for one in self._readings}

    def find(self, text: Tokens) -> Iterator[Match]:
        for start, end, reading in _read_dates(text.text):
            if any(map(reading.agrees_with, self._readings)):
                yield Match(start, end, True)


def date_keys(text: Tokens) -> set[str]:
    return {one.key(year) for _, _, one in _read_dates(text.text) for year in (one.year, _ANY_YEAR)}


@lru_cache(maxsize=4)  # a text is read once, however many dates are known
def _read_dates(text: str) -> list[tuple[int, int, _Reading]]:
    if not re.search(r"\d", text):
        return []
    matches = [match for form in _FORMS for match in form.finditer(text)]
    with_year = {offset for match in matches if match["year"] for offset in range(*match.span())}
    # The "7 March" of "2019 7 March" is no date of its own.
    whole = (match for match in matches if match["year"] or not with_year.issuperset(range(*match.span())))
    return [(*match.span(), reading) for match in whole for reading in _readings(match.groupdict(""))]


def _readings(fields: dict[str, str]) -> list[_Reading]:
    if "either" in fields:
        pair = int(fields["either"]), int(fields["other"])
        days = {pair, pair[::-1]}
    else:
        months = _MONTHS.get(fields["name"].lower(), set()) if "name" in fields else {int(fields["month"])}
        days = {(month, int(fields["day"])) for month in months}
    return [_Reading(fields["year"], month, day) for month, day in days if 1 <= month <= 12 and 1 <= day <= 31]
