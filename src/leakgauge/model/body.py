"""What a document's text says, apart from the syntax that it is written in.

Spans and edits count in the source, as the reader gave it. Models and rules read `Body.text`.
"""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from leakgauge.model.spans import Span


@dataclass(eq=False, repr=False, slots=True)
class Container:
    """An object or a list."""

    parent: "Container | None"
    name: str | int | None
    """Its key or its index in the parent."""
    is_list: bool
    members: "dict[str | int | None, str | Container | None]" = dataclasses.field(default_factory=dict)
    """Strings and numbers as text. None for true, false and null."""


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Field:
    """A key, a number or a string. Its offsets are in `Body.text`, and `parent` and `name` give its path."""

    start: int
    end: int
    value: str
    kind: Literal["key", "string", "number"]
    depth: int
    """How many strings it lies in, its own included."""
    parent: Container | None
    name: str | int | None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, "")


class Body:
    """A text that is read as it is written. A structured one overrides each method."""

    is_structured = False

    def __init__(self, source: str) -> None:
        self.source = self.text = source
        self.fields: Sequence[Field] = ()

    @property
    def prose(self) -> str:
        """The part that shows its language."""
        return self.text

    def to_source(self, span: Span) -> Span:
        return span

    def from_source(self, span: Span) -> Span:
        return span

    def clip(self, spans: Iterable[Span]) -> list[Span]:
        """Spans of the source as spans of the text, none of which crosses the edge of a field."""
        return list(spans)

    def parts(self, span: Span) -> Iterator[tuple[Field, Span]]:
        """What a span of the text holds of each field."""
        return iter(())

    def values_at(self, spans: Iterable[Span]) -> list[tuple[Span, str]]:
        """What spans of the source stand for. One that crosses several fields comes once for each."""
        return [(span, self.source[span.start : span.end]) for span in spans]

    def write(self, field: Field, value: str) -> str:
        """A value as it has to be written in that field."""
        return value

    def unescape(self, written: str, depth: int) -> str:
        """What a piece of the source says, if it lies inside so many strings."""
        return written
