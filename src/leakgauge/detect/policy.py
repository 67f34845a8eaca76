"""What a policy makes of a text's spans: it adds what it hides besides, and drops what it lets stand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

from leakgauge.detect.corrections.names import with_whole_names
from leakgauge.model.labels import Scope, root
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.ages import find_top_ages
from leakgauge.text.exemptions import in_scope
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


def within_scope(view: NormalizedView, spans: Sequence[Span], scope: Scope, custom: set[Span]) -> list[Span]:
    """`custom` holds the matches of the user's own patterns, which extend the policy."""

    def has_to_go(span: Span) -> bool:
        return in_scope(scope, span.label, view.text, span.start, span.end)

    by_labels = Scope(scope.labels)
    # Half of a private name may be a famous one.
    named = with_whole_names(view.text, spans) if scope.policy.spares_public else ()
    private = SpanIndex(one for one in named if one.label == "person" and has_to_go(one))
    wanted = [
        span
        for span in spans
        if has_to_go(span)
        or (span in custom and by_labels.admits(span.label))
        or (root(span.label) == "person" and scope.admits(span.label) and private.holds(span))
    ]
    if not scope.policy.safe_harbor:
        return wanted
    # The 2004 of "MRN 2004" goes because it may be no year, so any other label says better what it is.
    by_value = {span for span in wanted if in_scope(scope, span.label, view.text[span.start : span.end])}
    labelled_better = SpanIndex(by_value)
    return [span for span in wanted if span in by_value or not labelled_better.holds(span)]


def top_ages(view: NormalizedView, found: Sequence[Span], scope: Scope, *, by_plugin: bool) -> list[Span]:
    """Safe Harbor would keep the "two" of "ninety-two", and a whole `relationship` such as "93-year-old aunt"."""
    safe_harbor = scope.policy.safe_harbor
    if not safe_harbor:  # only an age that was found in part is completed
        found = [span for span in found if span.label == "age" and not view.text[span.start : span.end].isdigit()]
        if by_plugin or not found:
            return []
    ages = [Span(*place, "age") for place in find_top_ages(view.text)]
    return ages if safe_harbor and not by_plugin else list(filter(SpanIndex(found).touching, ages))


def with_facts(view: NormalizedView, spans: Sequence[Span]) -> list[Span]:
    return list(add_qualifiers(view, [*spans, *filterfalse(SpanIndex(spans).holds, find_facts(view))]))


def add_qualifiers(view: NormalizedView, spans: Iterable[Span]) -> Iterator[Span]:
    """A value goes with the words that complete it: "34 years old", "$900 a month"."""
    for span in spans:
        match = span.label in _QUALIFIERS and _QUALIFIERS[span.label].match(view.lower, span.end)
        yield Span(span.start, match.end(), span.label, span.score) if match else span


def find_facts(view: NormalizedView) -> Iterator[Span]:
    """Durations, which tell how long someone has worked or been ill, and words that must not hang on a score."""
    for label, pattern in (("date", _DURATION), *_FACT_WORDS.items()):
        yield from (Span(*match.span(), label, LIKELY) for match in pattern.finditer(view.lower))
