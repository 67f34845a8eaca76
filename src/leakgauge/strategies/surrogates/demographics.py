"""Demographic facts and amounts."""

import re
from collections.abc import Callable, Sequence

from faker.providers.job.en_US import Provider as Jobs

from leakgauge.strategies.surrogates.attempt import Attempt
from leakgauge.text.languages import ALL_LANGUAGES, ENGLISH

_JOBS = tuple(job for job in Jobs.jobs if re.fullmatch(r"[A-Z][a-z]+( [a-z]+)?", job))
_LISTS = (
    *ENGLISH.genders,
    ENGLISH.nationalities,
    ENGLISH.religions,
    ENGLISH.political_views,
    ENGLISH.education,
)
_LIST_OF = {item.lower(): items for items in _LISTS for item in items}
_MEASURE_WORDS = ALL_LANGUAGES.measure_words.union(*ALL_LANGUAGES.related_words)
_ADULT = 18


def one_of(options: Sequence[str]) -> Callable[[str, Attempt], str]:
    return lambda value, attempt: attempt.pick(_LIST_OF.get(value.lower(), options), value)


occupation = one_of(_JOBS)


def amount(value: str, attempt: Attempt) -> str:
    return attempt.replace_words(value, _MEASURE_WORDS)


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
    return one_of(ENGLISH.nationalities if value.istitle() and " " not in value else _JOBS)(value, attempt)
