"""Reads the year of a date. Two digits do not say which century they mean, so they are no year."""

import re
from datetime import date

from leakgauge.text.ages import TOP_AGE
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.normalization import fold
from leakgauge.text.patterns import any_of

_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")
# After the seconds, four digits are their fraction or a time zone.
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?(?: ?[+-]\d\d:?\d\d(?!\d))?)?")
_BEFORE_ANOTHER_NUMBER = re.compile(
    rf"(?i:\b(?:{any_of(ALL_LANGUAGES.before_other_numbers)}|ending in)(?: is|\.|:)? ?|[#@] ?)$|(?:\d[/.]|[A-Z]-)$"
)
_AFTER_ANOTHER_NUMBER = re.compile(rf"(?i) ?{any_of(ALL_LANGUAGES.hour_words)}\b|[-/.]\d{{1,2}}[-/.]\d")
# In "12 April at 2015" and "4/12/23 2015", the four digits are the time.
_TIME_WITHOUT_COLON = re.compile(
    rf"\b(?:{any_of(ALL_LANGUAGES.time_prepositions)}|\d\d?[-/.]\d\d?[-/.]\d\d,?) \d{{4}}\b"
)
_AROUND_A_YEAR = frozenset(map(fold, ALL_LANGUAGES.around_a_year))
_DATE_WORDS = _AROUND_A_YEAR.union(
    token
    for words in (
        *(ALL_LANGUAGES.month_names, *ALL_LANGUAGES.short_months, *ALL_LANGUAGES.weekdays),
        *(ALL_LANGUAGES.day_ordinals, ALL_LANGUAGES.day_suffixes, ALL_LANGUAGES.day_range_links),
        *(ALL_LANGUAGES.day_month_links, ALL_LANGUAGES.month_year_links),
        ALL_LANGUAGES.around_a_day,
    )
    for token in _TOKEN.findall(fold(" ".join(words)))
)


def read_year(value: str) -> int | None:
    """None unless the value has one year, and otherwise only what a date is made of."""
    tokens = _TOKEN.findall(_TIME_WITHOUT_COLON.sub(" ", _CLOCK.sub(" ", fold(value))))
    rest = [token for token in tokens if not _YEAR.fullmatch(token)]
    years = {int(token) for token in tokens if _YEAR.fullmatch(token)}
    is_date = all(token in _DATE_WORDS or (token.isdecimal() and len(token) <= 2) for token in rest)
    return years.pop() if is_date and len(years) == 1 else None


def read_bare_years(value: str) -> list[int]:
    """The years of "2019" or "from 2019 to 2021". Empty if the value says more."""
    tokens = [token for token in _TOKEN.findall(fold(value)) if token not in _AROUND_A_YEAR]
    return list(map(int, tokens)) if all(map(_YEAR.fullmatch, tokens)) else []


def may_be_a_time_or_code(before: str, after: str) -> bool:
    """For four digits that look like a year, as in "at 2015 hours" or "account 2019"."""
    return bool(_BEFORE_ANOTHER_NUMBER.search(before) or _AFTER_ANOTHER_NUMBER.match(after))


def last_year_of_top_age() -> int:
    """Whoever was alive in this year, or before it, may be over 89 today."""
    return date.today().year - TOP_AGE
