"""What a strategy is given: the values to replace, and the record that they stand in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from leakgauge.model.document import Cell, Trait
from leakgauge.text.values import has_telling_case, identity


class Mention(NamedTuple):
    label: str
    value: str
    known: str | None = None
    """The value of the typed cell that this is a form of. A cell is a form of itself."""
    column: str = ""
    """That cell's, which may have a strategy of its own."""
    traits: Trait = Trait.NONE

    @classmethod
    def of(cls, cell: Cell, label: str, written: str) -> "Mention":
        return cls(label, written, cell.value, cell.column, cell.traits)

    @property
    def referent(self) -> str:
        """The value that all its forms share."""
        return self.value if self.known is None else self.known

    @property
    def identity(self) -> str:
        """The same for all that share a pseudonym."""
        if (
            self.value != self.referent
            and self.value.lower() == self.referent.lower()
            and has_telling_case(self.label, self.value)
        ):
            return self.value  # not a form of the cell, but another id
        # The mark sets an id in lower case apart from its twin in capitals, which is folded to just that.
        return f"\0{self.referent}" if Trait.EXACT_CASE in self.traits else identity(self.label, self.referent)

    def fill(self, template: str, **fields: object) -> str:
        return template.format(label=self.label, LABEL=self.label.upper(), **fields)


class EarlierTurns(Protocol):
    """What the surrogates of a conversation have to agree with."""

    seed: str
    """Fixes by how much dates move."""
    names: dict[str, str]
    """The surrogate of each word of a name, which is folded."""

    def is_taken(self, surrogate: str, value: str = "") -> bool: ...


@dataclass(frozen=True, repr=False)
class RecordContext:
    """The record that the mentions come from."""

    text: str
    mentions: Sequence[Mention]
    """All of the record's, whichever strategy replaces them: first its typed cells, then those of its text."""
    key: bytes
    """Empty when no strategy of the run needs one."""
    proposals: Mapping[tuple[str, str], str] = field(default_factory=dict)
    subject: str | None = None
    """Whom the record is about. With a subject, there is always a key."""
    earlier: EarlierTurns | None = None
