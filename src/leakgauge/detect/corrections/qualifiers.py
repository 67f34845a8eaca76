"""Under the strict policy a value goes with the words that complete it: "34 years old", "$900 a month".

A span of weeks, months or years goes too: it tells how long someone has lived, worked or been ill.
"""

import re
from collections.abc import Iterable, Iterator

from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.patterns import LIKELY, any_of
from leakgauge.text.view import NormalizedView

_SMALL_NUMBERS = {word for row in WORDS.numerals for spellings in row[2:21] for word in spellings.split("/")}
_UNITS = any_of(WORDS.year_units | WORDS.month_units | WORDS.week_units | WORDS.day_units)
_AGE_END = any_of({phrase.rpartition(" ")[2] for phrase in WORDS.after_an_age if " " in phrase})
_RATE = re.compile(rf" ?/ ?(?:{_UNITS}|h|hr|hour)\b| {any_of(WORDS.after_a_sum)}\b")
_STATUS = re.compile(rf" {any_of(WORDS.after_a_nationality)}\b")
_NUMBER = rf"(?:\d{{1,2}}(?:[-.,]\d{{1,2}})?\+?|{any_of(_SMALL_NUMBERS)})"
_LONG_UNITS = any_of({unit for unit in WORDS.year_units | WORDS.month_units | WORDS.week_units if len(unit) > 2})
_DURATION = re.compile(rf"(?<![\w.,-]){_NUMBER} {_LONG_UNITS}\b")
_FACT_WORDS = {label: re.compile(rf"\b{any_of(words)}\b") for label, words in WORDS.fact_words.items()}
_QUALIFIERS = {
    "age": re.compile(rf"[ -]?{any_of(WORDS.after_an_age)}\b|(?:[ -]?{_UNITS}\b)?(?:[ -]{_AGE_END}\b)?"),
    "amount": _RATE,
    "finance": _RATE,
    "nationality": _STATUS,
    "country": _STATUS,
    "demographic": _STATUS,
}


def add_qualifiers(view: NormalizedView, spans: Iterable[Span]) -> Iterator[Span]:
    for span in spans:
        match = span.label in _QUALIFIERS and _QUALIFIERS[span.label].match(view.lower, span.end)
        yield Span(span.start, match.end(), span.label, span.score) if match else span


def find_facts(view: NormalizedView) -> Iterator[Span]:
    """Durations, and the words that must not hang on a model's score."""
    for label, pattern in (("date", _DURATION), *_FACT_WORDS.items()):
        yield from (Span(*match.span(), label, LIKELY) for match in pattern.finditer(view.lower))
