"""What a strategy is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Mention(NamedTuple):
    label: str
    value: str
    known: str | None = None
    """The value of the typed cell that this is a form of. A cell is a form of itself."""

    @property
    def referent(self) -> str:
        """The value that all its forms share."""
        return self.value if self.known is None else self.known

    def fill(self, template: str, **fields: object) -> str:
        return template.format(label=self.label, LABEL=self.label.upper(), **fields)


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
