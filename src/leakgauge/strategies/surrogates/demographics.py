"""Demographic facts and amounts."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from faker.providers.job.en_US import Provider as Jobs

from leakgauge.strategies.surrogates.attempt import Attempt
from leakgauge.strategies.surrogates.locales import Locale
from leakgauge.text.languages import ENGLISH
from leakgauge.text.languages.vocabulary import Vocabulary

_JOBS = tuple(job for job in Jobs.jobs if re.fullmatch(r"[A-Z][a-z]+( [a-z]+)?", job))
_ADULT = 18

Options = Callable[[Vocabulary], Sequence[str]]


def one_of(options: Options) -> Callable[[str, Attempt], str]:
    """From the list that holds the value, else from these options in the record's language, else in English."""
    return lambda value, attempt: _pick(options(attempt.locale.own) or options(ENGLISH), value, attempt)


def occupation(value: str, attempt: Attempt) -> str:
    return _pick(_jobs(attempt.locale), value, attempt)


def amount(value: str, attempt: Attempt) -> str:
    return attempt.replace_words(value, attempt.locale.measure_words)


def age(value: str, attempt: Attempt) -> str:
    """A few years off; a minor stays a minor, and an adult an adult."""
    found = re.fullmatch(r"(\D*)(\d{1,3})(\D*)", value)
    if not found:
        return amount(value, attempt)
    years, max_change = int(found[2]), 5 + attempt.number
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
