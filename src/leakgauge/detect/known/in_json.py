"""Known values in a JSON text. Each string is searched alone, decoded, and the words of the format are left out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from leakgauge.model.document import Document, KnownMention
from leakgauge.model.json_body import Field, JsonBody
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.fields.guard import FormatGuard
from leakgauge.text.fields.roles import Role
from leakgauge.text.fields.words import is_common

Search = Callable[[str], Sequence[KnownMention]]


def mentions_in_json(body: JsonBody, search: Search, typed: Sequence[KnownMention]) -> tuple[KnownMention, ...]:
    """In the source, in order, with `typed`: the places of the typed values themselves."""
    guard, search = FormatGuard(body), cache(search)
    taken = SpanIndex(body.from_source(span_of(one)) for one in typed)
    found = (
        mention
        for leaf in body.leaves
        if not taken.touching(Span(leaf.start, leaf.end, "")) and guard.role(leaf) is not Role.KEYWORD
        for mention in _in_leaf(guard, leaf, search(leaf.value))
    )
    return tuple(sorted([*typed, *_moved(found, body.to_source)], key=lambda one: one.start))


def decoded_record(body: JsonBody, document: Document) -> Document:
    return replace(
        document,
        text=body.text,
        known=tuple(_moved(document.known, body.from_source)),
        marked=tuple(map(body.from_source, document.marked)),
    )


def span_of(mention: KnownMention) -> Span:
    return Span(mention.start, mention.end, mention.cell.label)


def _in_leaf(guard: FormatGuard, leaf: Field, found: Iterable[KnownMention]) -> Iterator[KnownMention]:
    for one in found:
        start, end = leaf.start + one.start, leaf.start + one.end
        rest = leaf.value[: one.start] + leaf.value[one.end :]
        if leaf.kind == "number":
            if rest.strip("-.0"):  # 4711 is not in 0.25e4711 or in 3.4711
                continue
            start, end = leaf.start, leaf.end
        is_whole_key = leaf.kind == "key" and not rest and not is_common(leaf.value)
        if is_whole_key or any(guard.admit([Span(start, end, one.cell.label)], found_elsewhere=True)):
            # A capital at the start of a sentence says nothing, but a string of one word is no sentence.
            stands_alone = leaf.kind == "string" and not rest and len(leaf.value) > 2 and leaf.value.istitle()
            yield KnownMention(start, end, one.cell, one.certain or stands_alone)


def _moved(mentions: Iterable[KnownMention], move: Callable[[Span], Span]) -> Iterator[KnownMention]:
    for one in mentions:
        place = move(span_of(one))
        yield replace(one, start=place.start, end=place.end)
