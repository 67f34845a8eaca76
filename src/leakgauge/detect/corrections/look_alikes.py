"""Corrects a model's guesses at what only looks like a name, a place, a firm, a code or a date of birth."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from leakgauge.detect.cues import CUES, find_phrases
from leakgauge.model.labels import root
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.name_words import common_words
from leakgauge.text.patterns import CERTAIN, LIKELY, any_of
from leakgauge.text.view import NormalizedView

_NAMED = ("person", "location", "organization")
_EPONYM = re.compile(rf"(?: [A-Z][a-z]+)? (?i:{any_of(WORDS.after_an_eponym)})\b")
_NOT_LOWER_CASE = re.compile(r"\b(?=[a-z]?[a-z]?[A-Z])[A-Za-z]{2,4}\b")
_CAPITALIZED = re.compile(r"[A-Z][a-z]{2}")
_ABBREVIATIONS_IN_SHORTHAND = 3
_CONTEXT = 100


def drop_look_alikes(view: NormalizedView, spans: Iterable[Span]) -> Iterator[Span]:
    for span in spans:
        family = root(span.label)
        is_uncertain = family in _NAMED and span.score < CERTAIN
        if is_uncertain and (_is_eponym(view, span) or _is_clinical_abbreviation(view, span)):
            continue
        if (span.label == "postcode" or family == "identifier") and _is_no_code(view.text[span.start : span.end]):
            continue
        if not (family == "location" and _is_everyday_word(view, span)):
            yield span


def drop_generic_identifiers(_view: NormalizedView, spans: Sequence[Span], recognized: Iterable[Span]) -> list[Span]:
    """Drops a bare `identifier` that a recognizer labels more exactly, since it is in every identifier's scope."""
    if all(span.label != "identifier" for span in spans):
        return list(spans)
    named = SpanIndex(span for span in recognized if span.label != "identifier" and span.score >= LIKELY)
    return [span for span in spans if span.label != "identifier" or not named.holds(span)]


def _is_no_code(value: str) -> bool:
    """Far down a table the model guesses by the neighbouring cells, even at a common word."""
    return value in common_words() and value not in WORDS.spoken_digits


def _is_eponym(view: NormalizedView, span: Span) -> bool:
    last_word = view.text.rfind(" ", span.start, span.end)
    return any(_EPONYM.match(view.text, place) for place in (span.end, last_word) if place > 0)


def _is_clinical_abbreviation(view: NormalizedView, span: Span) -> bool:
    """The "LA" of an echo report, among others of its kind. Text in capitals says nothing either way."""
    value, around = view.text[span.start : span.end].rstrip("."), _around(view, span)
    if not value.isupper() or value.lower() not in WORDS.clinical_abbreviations or around.isupper():
        return False
    found = WORDS.clinical_abbreviations.intersection(map(str.lower, _NOT_LOWER_CASE.findall(around)))
    return len(found) > _ABBREVIATIONS_IN_SHORTHAND


def _is_everyday_word(view: NormalizedView, span: Span) -> bool:
    """A writer who uses capitals would have written "Mobile" for the town."""
    if view.text[span.start : span.end] not in WORDS.everyday_words:
        return False
    return _CAPITALIZED.search(_around(view, span)) is not None


def _around(view: NormalizedView, span: Span) -> str:
    return view.text[max(span.start - _CONTEXT, 0) : span.end + _CONTEXT]


_BIRTH, _EXPIRY = CUES["date_of_birth"], CUES["expiry"]
_REACH = 48
_RIGHT_BEFORE = re.compile(r"\W{0,4}(?:[^\W\d]{1,4}\W{1,4})?")
_SAME_LINE_OR_NEXT_FIELD = re.compile(r"[^\n]*(?:\n[^\n:]+:\s*)?")


def relabel_other_dates(view: NormalizedView, spans: Sequence[Span]) -> list[Span]:
    """An expiry date is no date of birth, and "born" announces one date, not the next one too. Both stay masked."""
    if all(span.label != "date_of_birth" for span in spans):
        return list(spans)
    cues = {end: one.cue for _, end, phrases in find_phrases(view) for one in phrases if one.cue in (_BIRTH, _EXPIRY)}
    relabelled = []
    birth: Span | None = None
    for span in sorted(spans, key=lambda one: one.start):
        if root(span.label) == "person":
            birth = None  # the next date may be this person's
        if span.label == "date_of_birth":
            since = max(span.start - _REACH, birth.end if birth else 0)
            nearest = next((end for end in range(span.start, since, -1) if end in cues), None)
            cue = nearest and cues[nearest]
            is_expiry = cue == _EXPIRY and _RIGHT_BEFORE.fullmatch(view.text, nearest or 0, span.start)
            is_announced = any(cues.get(end) == _BIRTH for end in range(since + 1, span.start + 1))
            if is_expiry or (birth and not is_announced and _follows(view, birth, span)):
                relabelled.append(replace(span, label="date"))
                continue
            birth = span if is_announced else None
        relabelled.append(span)
    return relabelled


def _follows(view: NormalizedView, birth: Span, date: Span) -> bool:
    """Not as the second of "born on 3 May and 4 May", nor in a table's next row."""
    between = view.lower[birth.end : date.start]
    is_listed = between.strip(" ,") in WORDS.day_range_links
    return len(between) <= _REACH and not is_listed and _SAME_LINE_OR_NEXT_FIELD.fullmatch(between) is not None
