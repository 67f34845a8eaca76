"""Finds the keys, strings and numbers of a JSON text, also inside its strings, with their places."""

import json
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from leakgauge.model.body import Body, Container, Field
from leakgauge.model.json_values import ESCAPE, character_of, escape, unescape
from leakgauge.model.spans import Span, resolve_overlaps

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_TOKEN = re.compile(rf'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<key>\s*+:)?|(?P<number>{_NUMBER.pattern})|[\[\]{{}},]')
_OPENING = re.compile(r'[ \t\r\n]*+[\[{"]')
_LEADING_ZEROS = re.compile(r"^(-?)0+(?=\d)")
_NOT_AN_INTEGER = re.compile(r"[.eE]")
_MOST_STRINGS = 16  # one inside the other


class JsonBody(Body):
    """`text` is the source with every escape resolved. It is for reading, and need not be valid JSON."""

    is_structured = True

    def __init__(self, source: str) -> None:
        self.source = source
        self.fields: list[Field] = []
        self._pieces: list[str] = []
        self._offsets = array("q")
        self._scan(source, range(len(source) + 1), 0, None, None)
        self._offsets.append(len(source))
        self.text = "".join(self._pieces)
        self._ends = [field.end for field in self.fields]

    @property
    def prose(self) -> str:
        strings = (field.value for field in self.fields if field.kind == "string")
        return "\n".join(value for value in strings if " " in value or not value.isascii())

    def to_source(self, span: Span) -> Span:
        return Span(self._offsets[span.start], self._offsets[span.end], span.label, span.score)

    def from_source(self, span: Span) -> Span:
        """An edge inside an escape moves outwards."""
        start, end = bisect_right(self._offsets, span.start) - 1, bisect_left(self._offsets, span.end)
        return Span(start, end, span.label, span.score)

    def parts(self, span: Span) -> Iterator[tuple[Field, Span]]:
        """A number counts only whole."""
        for index in range(bisect_right(self._ends, span.start), len(self.fields)):
            field = self.fields[index]
            if field.start >= span.end:
                return
            start, end = max(span.start, field.start), min(span.end, field.end)
            if field.kind == "number":
                start, end = field.start, field.end
            if start < end:
                yield field, Span(start, end, span.label, span.score)

    def clip(self, spans: Iterable[Span]) -> list[Span]:
        return resolve_overlaps(part for span in spans for _, part in self.parts(self.from_source(span)))

    def values_at(self, spans: Iterable[Span]) -> list[tuple[Span, str]]:
        parts = ((span, part) for span in spans for _, part in self.parts(self.from_source(span)))
        return [(span, self.text[part.start : part.end]) for span, part in parts]

    def write(self, field: Field, value: str) -> str:
        """In place of a number, anything but a number of the same kind gets quotes."""
        if field.kind != "number":
            return escape(value, field.depth)
        return _as_number(value, field.value) or escape(f'"{escape(value, 1)}"', field.depth)

    def unescape(self, written: str, depth: int) -> str:
        return unescape(written, depth)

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
                    self.fields.append(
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


def read_body(text: str) -> Body:
    return JsonBody(text) if is_json(text) else Body(text)


def _as_number(replacement: str, original: str) -> str | None:
    """An integer stays an integer, and a fraction a fraction."""
    number = _LEADING_ZEROS.sub(r"\1", replacement)
    if not _NUMBER.fullmatch(number):
        return None
    if _NOT_AN_INTEGER.search(original):
        return number if _NOT_AN_INTEGER.search(number) else f"{number}.0"
    return None if _NOT_AN_INTEGER.search(number) else number
