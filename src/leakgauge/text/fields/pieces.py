"""Cuts a structured text into what a model reads. Amid braces and keys, it is less precise on prose."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from leakgauge.model.body import Body, Field
from leakgauge.model.spans import Span
from leakgauge.text.fields.roles import key_of, keys_above
from leakgauge.text.fields.words import CHUNK_KEYS, PROSE_KEYS, STREAM_KEYS, words_of

_LONGEST_FIELD = 120


class _Series(NamedTuple):
    """What the chunks of one reply have in common."""

    words: tuple[str, ...]
    """Of the keys above them."""
    numbers: tuple[object, ...]
    """The `index` of their reply and their call."""
    has_done: bool
    """Whether they come with Ollama's `done`."""


class Piece:
    """Text from one place of the decoded text, or from the several chunks of a streamed reply."""

    def __init__(self, parts: Sequence[tuple[int, str]]) -> None:
        """Each part has its start in the decoded text."""
        self.text = "".join(text for _, text in parts)
        self.is_stream = len(parts) > 1
        self._starts = [start for start, _ in parts]
        self._edges = [0, *accumulate(len(text) for _, text in parts)]

    def to_whole(self, spans: Iterable[Span]) -> Iterator[Span]:
        for span in spans:
            for index in range(bisect_right(self._edges, span.start) - 1, bisect_right(self._edges, span.end - 1)):
                first, last = self._edges[index : index + 2]
                shift = self._starts[index] - first
                yield replace(span, start=max(span.start, first) + shift, end=min(span.end, last) + shift)


def pieces_of(body: Body) -> list[Piece]:
    """Each stream and string of prose, and the rest with blanks in their places, where a key is context."""
    if not body.is_structured:
        return [Piece([(0, body.text)])]
    streams = _find_streams(body)
    chunks = {field for stream in streams for field in stream}
    taken = [field for field in body.fields if field in chunks or _is_prose(field)]
    text, ends = body.text, [0, *(field.end for field in taken)]
    rest = "".join(text[end : field.start] + " " * len(field.value) for end, field in zip(ends, taken, strict=False))
    groups = [*([field] for field in taken if field not in chunks), *streams]
    return [
        Piece([(0, rest + text[ends[-1] :])]),
        *(Piece([(one.start, one.value) for one in group]) for group in groups),
    ]


def _is_prose(field: Field) -> bool:
    if field.kind != "string":
        return False
    if len(field.value) > _LONGEST_FIELD:
        return True
    key, holder = key_of(field)
    is_turn = key == "value" and holder is not None and "from" in holder.members
    return is_turn or not PROSE_KEYS.isdisjoint(words_of(key)[-1:])


def _find_streams(body: Body) -> list[list[Field]]:
    series: dict[_Series, list[Field]] = defaultdict(list)
    for field in body.fields:
        if field.kind == "string" and field.value and not CHUNK_KEYS.isdisjoint(words_of(key_of(field)[0])[-1:]):
            series[_series_of(field)].append(field)
    return [fields for one, fields in series.items() if len(fields) > 1 and _is_stream(one, fields)]


def _series_of(field: Field) -> _Series:
    words: list[str] = []
    numbers = []
    has_done = False
    for key, holder in keys_above(field):
        words += words_of(key)
        has_done |= key in ("response", "message") and "done" in holder.members
        if "delta" in holder.members or "function" in holder.members:
            numbers.append(holder.members.get("index"))
    return _Series(tuple(words), tuple(numbers), has_done)


def _is_stream(series: _Series, fields: Sequence[Field]) -> bool:
    """`tokens` and `chunks` may also list words or passages, which keep no space at their edges."""
    if series.has_done or "delta" in series.words:
        return True
    return not STREAM_KEYS.isdisjoint(series.words) and any(field.value != field.value.strip() for field in fields)
