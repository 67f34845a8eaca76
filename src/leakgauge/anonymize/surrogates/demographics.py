"""Demographic facts and amounts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from faker.providers.job.en_US import Provider as Jobs

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.locales import Locale
from leakgauge.text.ages import TOP_AGE, read_age
from leakgauge.text.languages import ENGLISH
from leakgauge.text.languages.vocabulary import Vocabulary

_JOBS = tuple(job for job in Jobs.jobs if re.fullmatch(r"[A-Z][a-z]+( [a-z]+)?", job))
_ADULT = 18
_TRIES = 30
_MOST_YEARS = 5
_ONE_NUMBER = re.compile(r"(\D*)(\d{1,3})(\D*)")

Options = Callable[[Vocabulary], Sequence[str]]


def one_of(options: Options) -> Callable[[str, Attempt], str]:
    """From the list that holds the value, else from these options in the record's language, else in English."""
    return lambda value, attempt: _pick(options(attempt.locale.own) or options(ENGLISH), value, attempt)


def occupation(value: str, attempt: Attempt) -> str:
    return _pick(_jobs(attempt.locale), value, attempt)


def amount(value: str, attempt: Attempt) -> str:
    return attempt.replace_words(value, attempt.locale.measure_words)


def age(value: str, attempt: Attempt, most_years: int = _MOST_YEARS) -> str:
    """A few years off; a minor stays a minor, an adult an adult, and nobody turns 90."""
    if value.endswith(".0") and value[:-2].isdecimal():  # from a column of numbers with a gap in it
        return age(value[:-2], attempt, most_years) + ".0"
    years = read_age(value)
    further: list[tuple[bool, int, str]] = []
    # Numbers in words are drawn blindly, so it takes some tries to come near.
    for number in range(attempt.number, attempt.number + _TRIES):
        surrogate = _other_age(value, replace(attempt, number=number))
        if years is None or (new := read_age(surrogate)) is None:
            return surrogate
        is_unfit = _stage(new) != _stage(years) or surrogate == value
        if not is_unfit and abs(new - years) <= most_years + attempt.number:
            return surrogate
        further.append((is_unfit, abs(new - years), surrogate))
    return min(further)[2]


def close_age(value: str, attempt: Attempt) -> str:
    """For an age that has to fit a date of birth. That moves with the record's other dates, and by less than a year."""
    return age(value, attempt, 2)


def top_age(value: str, label: str) -> str | None:
    """An age over 89 singles someone out, and so would one near it. All of them become 90+."""
    if label not in ("age", "demographic") or (read_age(value.removesuffix(".0").replace("+", "")) or 0) < TOP_AGE:
        return None
    found = _ONE_NUMBER.fullmatch(value)
    return f"{found[1]}{TOP_AGE}+{found[3].removeprefix('+')}" if found else f"{TOP_AGE}+"


def _stage(years: int) -> tuple[bool, bool]:
    return years >= _ADULT, years >= TOP_AGE


def _other_age(value: str, attempt: Attempt) -> str:
    found = _ONE_NUMBER.fullmatch(value)
    if not found:
        return amount(value, attempt)
    years, max_change = int(found[2]), _MOST_YEARS + attempt.number
    possible = range(1, _ADULT) if years < _ADULT else range(_ADULT, years + max_change)
    near = [other for other in possible if 0 < abs(other - years) <= max_change]
    return f"{amount(found[1], attempt)}{attempt.random(found[2]).choice(near)}{amount(found[3], attempt)}"


def demographic(value: str, attempt: Attempt) -> str:
    """The label does not say which kind it is, so that is inferred from the value."""
    if re.search(r"\d|\byears?\b", value):
        return age(value, attempt)
    is_nationality = value.istitle() and " " not in value
    return (one_of(lambda words: words.nationalities) if is_nationality else occupation)(value, attempt)


def _pick(options: Sequence[str], value: str, attempt: Attempt) -> str:
    return attempt.pick(_lists_by_item(attempt.locale).get(value.lower(), options), value)


@cache
def _lists_by_item(locale: Locale) -> dict[str, Sequence[str]]:
    return {
        item.lower(): items
        for words in (ENGLISH, locale.own)
        for items in (*words.genders, words.nationalities, words.religions, words.political_views, words.education)
        for item in items
    }


@cache
def _jobs(locale: Locale) -> Sequence[str]:
    return [job for job in locale.faker_list("job", "jobs") if job.count(" ") < 2] or _JOBS
