"""Whole names from their parts, and parts from whole names."""

import re
from collections.abc import Iterable, Iterator, Sequence

from leakgauge.model.labels import root
from leakgauge.model.spans import Span, resolve_overlaps
from leakgauge.text.name_words import (
    COURTESY_TITLES,
    PARTICLES,
    SUFFIXES,
    TITLE_IN_NAME,
    TITLES,
)
from leakgauge.text.patterns import any_of

_WORD = re.compile(r"[^\s,]+")
_BETWEEN_PARTS = re.compile(rf"\.? ?(?:(?:[A-Z]\.?|{any_of(PARTICLES)}) ){{0,2}}|-")
_TITLE = re.compile(rf"(?:{TITLE_IN_NAME}{{1,5}}|(?i:{any_of(TITLES)})\.? )(?=.)")
_TITLES_IN_NAME = re.compile(rf"{TITLE_IN_NAME}{{1,5}}(?=.)")
_TITLE_BEFORE = re.compile(rf"\b{TITLE_IN_NAME}{{1,5}}\Z")
_COURTESY_BEFORE = re.compile(rf"(?i)\b{any_of(COURTESY_TITLES & TITLES)}\.? \Z")
_LONGEST_TITLES = 56


def join_names(text: str, spans: Iterable[Span]) -> list[Span]:
    """Of sorted, disjoint spans, the parts of each name become one `person`, with its title."""
    joined: list[Span] = []
    for span in spans:
        if root(span.label) != "person":
            joined.append(span)
            continue
        start, score = span.start, span.score
        previous = joined[-1] if joined else Span(0, 0, "")
        if (
            previous.label == "person"
            and _BETWEEN_PARTS.fullmatch(text, previous.end, start)
            and (not text.startswith(".", previous.end) or _ends_in_abbreviation(text[previous.start : previous.end]))
        ):
            start, score = joined.pop().start, max(score, previous.score)
        elif title := _title_before(text, start, previous.start if previous.label == "person" else previous.end):
            # A model may take the first of several titles for a name of its own.
            start = joined.pop().start if title.start() < previous.end else title.start()
        joined.append(Span(start, span.end, "person", score))
    return joined


def with_whole_names(text: str, spans: Sequence[Span]) -> list[Span]:
    """As `join_names`, for spans in any order."""
    names = join_names(text, resolve_overlaps(span for span in spans if root(span.label) == "person"))
    return [*names, *(span for span in spans if root(span.label) != "person")]


def split_names(text: str, spans: Sequence[Span]) -> list[Span]:
    """Each `person` becomes a `first_name` and a `last_name`. A lone word that could be either stays a `person`."""
    parts = [part for span in spans for part in (_split_name(text, span) if span.label == "person" else (span,))]
    roles: dict[str, set[str]] = {}
    for part in parts:
        if part.label in ("first_name", "last_name"):
            roles.setdefault(text[part.start : part.end].lower(), set()).add(part.label)
    for index, part in enumerate(parts):
        if part.label == "person" and len(role := roles.get(text[part.start : part.end].lower(), ())) == 1:
            parts[index] = Span(part.start, part.end, min(role), part.score)
    return parts


def without_title(text: str, span: Span) -> Span:
    title = _TITLE.match(text, span.start, span.end) if span.label == "person" else None
    return Span(title.end(), span.end, span.label, span.score) if title else span


def _title_before(text: str, start: int, limit: int) -> re.Match[str] | None:
    return _TITLE_BEFORE.search(text, max(start - _LONGEST_TITLES, limit), start)


def _split_name(text: str, name: Span) -> Iterator[Span]:
    title = _TITLES_IN_NAME.match(text, name.start, name.end)
    words = list(_WORD.finditer(text, title.end() if title else name.start, name.end))
    titled = bool(
        title
        or _title_before(text, name.start, 0)
        or _COURTESY_BEFORE.search(text, max(name.start - 16, 0), name.start)
    )
    while len(words) > 1 and _lower_without_dots(words[0]) in TITLES:
        titled, words = True, words[1:]
    while len(words) > 2 and _lower_without_dots(words[-1]) in SUFFIXES:
        words.pop()
    if len(words) < 2:
        yield Span(words[0].start(), name.end, "last_name", name.score) if titled and words else name
        return
    comma = next((index for index, word in enumerate(words[:-1], 1) if text[word.end()] == ","), None)
    particle = next((index for index, word in enumerate(words[1:], 1) if _lower_without_dots(word) in PARTICLES), None)
    cut = comma or particle or len(words) - 1
    surname_first = comma or (
        words[0][0].isupper() and len(_lower_without_dots(words[0])) > 3 and words[-1][0].istitle()
    )
    labels = ("last_name", "first_name") if surname_first else ("first_name", "last_name")
    yield Span(words[0].start(), words[cut - 1].end(), labels[0], name.score)
    yield Span(words[cut].start(), words[-1].end(), labels[1], name.score)


def _lower_without_dots(word: re.Match[str]) -> str:
    return word[0].lower().replace(".", "")


def _ends_in_abbreviation(name: str) -> bool:
    last = re.split(r"[ .-]", name[-12:])[-1]
    return len(last) == 1 or last.lower() in TITLES
