"""A document: one text to anonymize, with what its row says about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntFlag
from functools import cached_property
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from leakgauge.model.body import Body
from leakgauge.model.json_body import read_body
from leakgauge.model.json_values import from_json, to_json
from leakgauge.model.spans import Span

# Stored as JSON text, in which a number keeps its digits.
_JsonValues = Annotated[
    Mapping[str, object],
    PlainSerializer(lambda values: to_json(dict(values)), return_type=Any),
    PlainValidator(from_json),
]


class Trait(IntFlag):
    """Run folders store the numbers."""

    NONE = 0
    MISSING = 1
    """A marker such as NULL. It is copied."""
    DAY_FIRST = 2
    MONTH_FIRST = 4
    OPEN_ORDER = 8
    """A date such as 03/05/2019 has one of these three."""
    WHOLE_DAY = 16
    """Its midnight is no time of day."""
    EXACT_CASE = 32
    """Another id of the input differs from it only in letter case."""

    @property
    def day_first(self) -> bool | None:
        return Trait.DAY_FIRST in self if self & (Trait.DAY_FIRST | Trait.MONTH_FIRST) else None


JSON_COLUMN = "(record)"
"""The column of a record that stands for a whole nested row. Its text is JSON."""
NO_TEXT_COLUMN = "(cells)"
"""The column of a record that stands for a row with typed cells alone. Its text is empty."""
OWN_ID = "(id)"
"""In the `extra` of a whole record: the path and the value of its id, which is null in its text."""


@dataclass(frozen=True, slots=True, order=True)
class GoldSpan:
    start: int
    end: int
    label: str
    """As the gold file spells it."""
    needs_masking: bool = True


@dataclass(frozen=True, slots=True)
class Cell:
    """The value of a typed column in one row."""

    column: str
    label: str
    value: str = field(repr=False)
    traits: Trait = Trait.NONE

    @property
    def is_missing(self) -> bool:
        return Trait.MISSING in self.traits


@dataclass(frozen=True, slots=True)
class KnownMention:
    """A place in a text where a typed cell's value stands, in some written form."""

    start: int
    end: int
    cell: Cell
    certain: bool = True
    """False where it may be an ordinary word. It then only says whose value a detection at this place is."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.cell.label)


@dataclass(frozen=True)
class Document:
    """One text to anonymize. An input row with several text columns gives one record for each."""

    key: int
    """Unique within a run and rising in input order; results join on it, because ids may repeat."""
    row: int
    """The input row, counted from 1. Shareable outputs name a record by this, as an id may identify someone."""
    id: str
    text: str = field(repr=False)
    column: str = "text"
    gold: tuple[GoldSpan, ...] | None = None
    """None when the record is unlabelled; empty when it is labelled as holding nothing."""
    extra: _JsonValues = field(default_factory=dict, repr=False)
    """Other columns that were asked for, as JSON values."""
    error: str | None = None
    """Why the row could not be read. Its text is then empty."""
    marked: tuple[Span, ...] = ()
    """What is personal by its place in the input, such as a document's author. Masked whatever the detector finds."""
    cells: tuple[Cell, ...] = ()
    """The row's typed cells that are not empty, in column order."""
    known: tuple[KnownMention, ...] = ()
    """Sorted and disjoint. The values may come from other rows of the same subject."""
    typed: tuple[KnownMention, ...] = ()
    """Those of `known` that are the typed cells themselves, which a nested row has in its text."""
    subject: str | None = field(default=None, repr=False)
    """Whom the row is about. None without a subject column."""
    subject_row: int = 0
    """The subject's first row, which tells subjects apart in counts. 0 without a subject."""
    template: str | None = field(default=None, repr=False)
    """A document without its text, packed. The anonymized text is put back into it."""

    @cached_property
    def body(self) -> Body:
        return read_body(self.text)

    def release_body(self) -> None:
        """A structured one takes some thirty times the memory of its text. It is read again when it is needed."""
        vars(self).pop("body", None)

    @property
    def is_nested(self) -> bool:
        """Whether it stands for a whole nested row."""
        return self.column == JSON_COLUMN

    @property
    def cells_beside_text(self) -> tuple[Cell, ...]:
        """The cells of a nested row stand in its text, and are replaced there."""
        return () if self.is_nested else self.cells


@dataclass(frozen=True, slots=True)
class Edit:
    """What is written in place of a span of the original text."""

    start: int
    end: int
    label: str
    text: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Anonymized:
    """What stands for a record in the output."""

    text: str = field(repr=False)
    edits: tuple[Edit, ...] | None = None
    """Sorted and disjoint; they turn the original into `text`. None for a rewrite and for another tool's text."""
    cells: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The replacements of the typed cells, by column."""
    rewritten: bool = False
    """The text was written anew, so offsets say nothing about what is hidden."""
    needs_human_review: bool = False
    repairs: int = 0
    repaired_spans: tuple[Span, ...] = ()
    """Masked on the judge's word, after coverage was measured."""


def apply_edits(text: str, edits: Sequence[Edit]) -> str:
    ends = [0, *(edit.end for edit in edits)]
    return (
        "".join(text[end : edit.start] + edit.text for end, edit in zip(ends, edits, strict=False)) + text[ends[-1] :]
    )
