"""Finds the keys, strings and numbers of a JSON text, also inside its strings, with their places."""

import json
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from leakgauge.model.json_values import ESCAPE, character_of
from leakgauge.model.spans import Span, resolve_overlaps

NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_TOKEN = re.compile(rf'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<key>\s*+:)?|(?P<number>{NUMBER.pattern})|[\[\]{{}},]')
_OPENING = re.compile(r'[ \t\r\n]*+[\[{"]')
_MOST_STRINGS = 16  # one inside the other


@dataclass(eq=False, repr=False, slots=True)
class Container:
    """An object or a list."""

    parent: "Container | None"
    name: str | int | None
    """Its key or its index in the parent."""
    is_list: bool
    members: "dict[str | int | None, str | Container | None]" = field(default_factory=dict)
    """Strings and numbers as text. None for true, false and null."""


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Field:
    """A key, a number, or a string that is not itself JSON. The offsets are in the decoded text, inside the quotes."""

    start: int
    end: int
    value: str
    kind: Literal["key", "string", "number"]
    depth: int
    """How many strings it lies in, its own included."""
    parent: Container | None
    name: str | int | None


class JsonBody:
    """`decoded` is the source with every escape resolved. It is for reading, and need not be valid JSON."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.leaves: list[Field] = []
        self._pieces: list[str] = []
        self._offsets = array("q")
        self._scan(source, range(len(source) + 1), 0, None, None)
        self._offsets.append(len(source))
        self.text = "".join(self._pieces)
        self._ends = [leaf.end for leaf in self.leaves]

    def to_source(self, span: Span) -> Span:
        return Span(self._offsets[span.start], self._offsets[span.end], span.label, span.score)

    def from_source(self, span: Span) -> Span:
        """An edge inside an escape moves outwards."""
        start, end = bisect_right(self._offsets, span.start) - 1, bisect_left(self._offsets, span.end)
        return Span(start, end, span.label, span.score)

    def parts(self, span: Span) -> Iterator[tuple[Field, Span]]:
        """What a span of the decoded text holds of each leaf. A number counts only whole."""
        for index in range(bisect_right(self._ends, span.start), len(self.leaves)):
            leaf = self.leaves[index]
            if leaf.start >= span.end:
                return
            start, end = max(span.start, leaf.start), min(span.end, leaf.end)
            if leaf.kind == "number":
                start, end = leaf.start, leaf.end
            if start < end:
                yield leaf, Span(start, end, span.label, span.score)

    def clip(self, spans: Iterable[Span]) -> list[Span]:
        """Spans of the source as sorted, disjoint ones of the decoded text, each inside one leaf."""
        return resolve_overlaps(part for span in spans for _, part in self.parts(self.from_source(span)))

    def _scan(
        self, text: str, offsets: Sequence[int], depth: int, parent: Container | None, name: str | int | None
    ) -> None:
        """`offsets` holds the place in the source of each character of `text`, and of its end."""
        copied = 0
        for token in _TOKEN.finditer(text):
            if token[0] in ("{", "["):
                inner = Container(parent, name, is_list=token[0] == "[")
                if parent:
                    parent.members[name] = inner
                parent, name = inner, 0 if inner.is_list else None
            elif token[0] in ("}", "]") and parent:
                name, parent = parent.name, parent.parent
            elif token[0] == ",":
                name = name + 1 if isinstance(name, int) else None
            else:
                start, end = token.span("number" if token["number"] else "string")
                self._add(text[copied:start], offsets[copied:start])
                copied = end
                value, places = _decode(text[start:end], offsets[start : end + 1])
                kind: Literal["key", "string", "number"]
                kind = "number" if token["number"] else "key" if token["key"] else "string"
                name = value if kind == "key" else name
                if parent:
                    parent.members[name] = None if kind == "key" else value
                if kind == "string" and depth < _MOST_STRINGS and is_json(value):
                    self._scan(value, places, depth + 1, parent, name)
                else:
                    at = len(self._offsets)
                    self.leaves.append(
                        Field(at, at + len(value), value, kind, depth + (kind != "number"), parent, name)
                    )
                    self._add(value, places[:-1])
        self._add(text[copied:], offsets[copied:-1])

    def _add(self, piece: str, offsets: Sequence[int]) -> None:
        self._pieces.append(piece)
        self._offsets.extend(offsets)


def _decode(written: str, offsets: Sequence[int]) -> tuple[str, Sequence[int]]:
    if "\\" not in written:
        return written, offsets
    places, copied = array("q"), 0
    for escaped in ESCAPE.finditer(written):
        places.extend(offsets[copied : escaped.start() + 1])
        copied = escaped.end()
    places.extend(offsets[copied:])
    return ESCAPE.sub(character_of, written), places


def is_json(text: str) -> bool:
    """An object, a list or a quoted string. A cell that is a bare number is ordinary text."""
    if not _OPENING.match(text):
        return False
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return False
    return True


def parse_json(text: str) -> JsonBody | None:
    return JsonBody(text) if is_json(text) else None


def decoded(text: str) -> str:
    """Any text as a person or a model should read it."""
    return JsonBody(text).text if "\\" in text and is_json(text) else text


def values_at(text: str, spans: Iterable[Span]) -> list[tuple[Span, str]]:
    """What the spans of any text stand for. In JSON, one that crosses several strings comes once for each."""
    if not (body := parse_json(text)):
        return [(span, text[span.start : span.end]) for span in spans]
    parts = ((span, part) for span in spans for _, part in body.parts(body.from_source(span)))
    return [(span, body.text[part.start : part.end]) for span, part in parts]


def without_syntax(text: str) -> str:
    """Of JSON, only the strings of several words, which show its language. Any other text as it is."""
    if not (body := parse_json(text)):
        return text
    strings = (leaf.value for leaf in body.leaves if leaf.kind == "string")
    return "\n".join(value for value in strings if " " in value or not value.isascii())
