"""A record and the spans in it. Offsets count code points, and the end is exclusive."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: int
    end: int
    label: str
    score: float = 1.0


@dataclass(frozen=True, slots=True, order=True)
class GoldSpan:
    start: int
    end: int
    label: str
    """As the gold file spells it."""
    needs_masking: bool = True


@dataclass(frozen=True, slots=True)
class Record:
    """One text to anonymize. An input row with several text columns gives one record for each."""

    key: int
    """Unique within a run and rising in input order; frames join on it, because ids may repeat."""
    row: int
    """The input row, counted from 1. Shareable outputs name a record by this, as an id may identify someone."""
    id: str
    text: str = field(repr=False)
    column: str = "text"
    gold: tuple[GoldSpan, ...] | None = None
    """None when the record is unlabelled; empty when it is labelled as holding nothing."""
    extra: Mapping[str, object] = field(default_factory=dict, repr=False)
    """Other columns that were asked for, as JSON values."""
    error: str | None = None
    """Why the row could not be read. Its text is then empty."""
