"""Under the strict policy a value goes with the words that complete it: "34 years old", "$900 a month"."""

import re
from collections.abc import Iterable, Iterator

from leakgauge.core.records import Span
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.patterns import any_of
from leakgauge.text.view import NormalizedView

_UNITS = any_of(WORDS.year_units | WORDS.month_units | WORDS.week_units | WORDS.day_units)
_AGE_END = any_of({phrase.rpartition(" ")[2] for phrase in WORDS.after_an_age if " " in phrase})
_RATE = re.compile(rf" ?/ ?(?:{_UNITS}|h|hr|hour)\b| {any_of(WORDS.after_a_sum)}\b")
_STATUS = re.compile(rf" {any_of(WORDS.after_a_nationality)}\b")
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
