"""Known values in a structured text. Each string is searched alone, and the words of the format are left out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import filterfalse

from leakgauge.model.body import Body, Field
from leakgauge.model.document import Document, KnownMention
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.text.fields.guard import FormatGuard
from leakgauge.text.fields.roles import Role
from leakgauge.text.fields.words import is_common

Search = Callable[[str], Sequence[KnownMention]]


def mentions_in_fields(body: Body, search: Search, typed: Sequence[KnownMention]) -> tuple[KnownMention, ...]:
    """In the source, in order, with `typed`: the places of the typed values themselves."""
    guard, search = FormatGuard(body), cache(search)
    taken = SpanIndex(body.from_source(one.span) for one in typed)
    found = (
        mention
        for field in body.fields
        if not taken.touching(field.span) and guard.role(field) is not Role.KEYWORD
        for mention in _in_field(guard, field, search(field.value))
    )
    return tuple(sorted([*typed, *_moved(found, body.to_source)], key=lambda one: one.start))


def as_read(document: Document) -> Document:
    """With its body's text in place of the source, and its places moved there."""
    body = document.body
    return replace(
        document,
        text=body.text,
        known=tuple(_moved(document.known, body.from_source)),
        marked=tuple(map(body.from_source, document.marked)),
    )


def mentions_beside_cells(document: Document) -> tuple[KnownMention, ...]:
    """Only these count for unaided recall."""
    return tuple(filterfalse(set(document.typed).__contains__, document.known))


def with_typed_cells(document: Document, spans: Sequence[Span]) -> tuple[Span, ...]:
    """A typed value is replaced whole and by its own label, whatever a detector or a reviewer made of it."""
    if not (places := [one.span for one in document.typed]):
        return tuple(spans)
    return tuple(resolve_overlaps([*filterfalse(SpanIndex(places).holds, spans), *places]))


def _in_field(guard: FormatGuard, field: Field, found: Iterable[KnownMention]) -> Iterator[KnownMention]:
    for one in found:
        start, end = field.start + one.start, field.start + one.end
        rest = field.value[: one.start] + field.value[one.end :]
        if field.kind == "number":
            if rest.strip("-.0"):  # 4711 is not in 0.25e4711 or in 3.4711
                continue
            start, end = field.start, field.end
        is_whole_key = field.kind == "key" and not rest and not is_common(field.value)
        if is_whole_key or any(guard.admit([Span(start, end, one.cell.label)], found_elsewhere=True)):
            # A capital at the start of a sentence says nothing, but a string of one word is no sentence.
            stands_alone = field.kind == "string" and not rest and len(field.value) > 2 and field.value.istitle()
            yield KnownMention(start, end, one.cell, one.certain or stands_alone)


def _moved(mentions: Iterable[KnownMention], move: Callable[[Span], Span]) -> Iterator[KnownMention]:
    for one in mentions:
        place = move(one.span)
        yield replace(one, start=place.start, end=place.end)
