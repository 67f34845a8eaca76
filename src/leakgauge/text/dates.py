"""What a written date shows: its year, the order of its day and month, and its time.

Two digits do not say which century they mean, so they are no year.
"""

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


_NUMERIC = re.compile(
    r"(?<![\d/.:-])(?P<first>[0-3]?\d)(?P<separator>[-/.]) ?(?P<second>[0-3]?\d)(?:[-/.] ?(?:\d\d){1,2}(?!\d)|$)"
)
_TIME = re.compile(
    r"(?:(?<![\d+-])(?=\d\d?:\d\d)|^\d{8}[T_ -]?(?=\d{4})|^\d{4}-\d\d-\d\d[-T_ ](?=\d\d[\d.-])"
    r"|^\d\d-[a-z]{3}-\d{2,4} (?=\d))(?P<digits>[\d:.,]+)\s?(?P<morning>a\.?m)?",
    re.IGNORECASE,
)
_UNIX_TIME = re.compile(r"(1[0-9]{9})(\.[0-9]+|(?:[0-9]{3}){0,3})")
_SECONDS_A_DAY = 86_400


def day_comes_first(value: str) -> bool | None:
    """None unless it can be read in one order only, as 28/04/2019 can."""
    low, high = sorted(fields := _fields(value))
    return fields[0] == high if 1 <= low <= 12 < high <= 31 else None


def fits_both_orders(value: str) -> bool:
    return all(1 <= field <= 12 for field in _fields(value))


def is_dotted(value: str) -> bool:
    return bool((found := _NUMERIC.search(value)) and found["separator"] == ".")


def is_midnight(value: str) -> bool | None:
    """None without a time of day."""
    if found := _UNIX_TIME.fullmatch(value):
        return not (int(found[1]) % _SECONDS_A_DAY or found[2].strip(".0"))
    if found := _TIME.search(value):
        return not (found["digits"].removeprefix("12") if found["morning"] else found["digits"]).strip("0:.,")
    return None


def _fields(value: str) -> tuple[int, int]:
    return (int(found["first"]), int(found["second"])) if (found := _NUMERIC.search(_TIME.sub("", value))) else (0, 0)
