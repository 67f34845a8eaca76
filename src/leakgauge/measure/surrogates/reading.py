"""Read a name or a date as plainly as a reader would."""

import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from functools import cache
from importlib import import_module

import regex

from leakgauge.text.languages import ALL_LANGUAGES, LANGUAGES
from leakgauge.text.name_words import NOT_NAME_PARTS
from leakgauge.text.normalization import fold, fold_same_length

PLAIN, MONTH_FIRST, DAY_FIRST = "plain", "month first", "day first"
_NAME_LOCALES = ("en_US", "en_GB", "de_DE", "es_ES", "fr_FR", "it_IT", "nl_NL", "pt_BR", "pl_PL", "sv_SE", "ru_RU")
_WORD = regex.compile(r"(?:\b[OoDd]['’](?=\p{L}{2}))?\p{L}[\p{L}\p{M}]*")
_POSSESSIVE = re.compile(r"['’][sS]\b")
_TIME = re.compile(
    r"T?(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?(?: ?([ap])\.?m\b)?(?: ?(?:GMT|UTC)?[+-]\d\d(?::?\d\d)?)?",
    re.IGNORECASE,
)
_DATE_PIECE = re.compile(r"[0-9]+|[^\W\d_]+")


def name_parts(name: str) -> list[str]:
    """Folded, with the given name first, and without titles and particles."""
    surname, comma, given = _POSSESSIVE.sub("", name).partition(",")
    found = (fold(word) for word in _WORD.findall(f"{given} {surname}" if comma else surname))
    return [word for word in found if word not in NOT_NAME_PARTS]


def plain_letters(text: str) -> str:
    """As an e-mail address spells a name."""
    return "".join(filter(str.isalpha, fold_same_length(fold(text))))


def gender_of(given_name: str) -> str | None:
    """None unless all of Faker's lists that hold the folded name agree."""
    genders = _genders().get(given_name, ())
    return next(iter(genders)) if len(genders) == 1 else None


def read_days(value: str) -> dict[str, date]:
    """The days that a date with a year of four digits may mean, by the order of its fields."""
    pieces = _DATE_PIECE.findall(_TIME.sub(" ", value))
    numbers = [piece for piece in pieces if piece.isdigit()]
    months = [_months()[word] for word in map(fold, pieces) if word in _months()]
    if len(numbers) == 1 and len(numbers[0]) == 8:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    years, rest = ([int(one) for one in numbers if (len(one) == 4) is is_year] for is_year in (True, False))
    if len(years) != 1 or len(rest) + len(months[-1:]) != 2 or any(len(one) > 4 for one in numbers):
        return {}
    if months or len(numbers[0]) == 4:
        orders = {PLAIN: [*months[-1:], *rest]}
    else:
        orders = {MONTH_FIRST: rest, DAY_FIRST: rest[::-1]}
    return {order: day for order, fields in orders.items() if (day := _day(years[0], *fields))}


def read_time(value: str) -> tuple[timedelta, timedelta] | None:
    """The time since midnight, and whether it is told to the minute or to the second."""
    if not (found := _TIME.search(value)):
        return None
    hours = int(found[1]) % 12 + 12 * (found[4] in "pP") if found[4] else int(found[1])
    time = timedelta(hours=hours, minutes=int(found[2]), seconds=float(found[3] or 0))
    return time, timedelta(seconds=1 if found[3] else 60)


def is_month(word: str) -> bool:
    return fold(word) in ALL_LANGUAGES.month_names


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


@cache
def _months() -> dict[str, int]:
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for words in LANGUAGES.values():
        for row in (*words.months, *words.short_months):
            for number, name in enumerate(row, 1):
                votes[fold(name)][number] += 1
    return {"sept": 9} | {name: numbers.most_common(1)[0][0] for name, numbers in votes.items()}


@cache
def _genders() -> dict[str, set[str]]:
    genders = defaultdict(set)
    for locale in _NAME_LOCALES:
        names = import_module(f"faker.providers.person.{locale}").Provider
        for gender in ("female", "male"):
            for name in getattr(names, f"first_names_{gender}"):
                genders[name.casefold()].add(gender)
    return dict(genders)
