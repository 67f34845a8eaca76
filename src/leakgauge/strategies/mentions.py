"""What a strategy is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Mention(NamedTuple):
    label: str
    value: str

    def fill(self, template: str, **fields: object) -> str:
        return template.format(label=self.label, LABEL=self.label.upper(), **fields)


@dataclass(frozen=True, repr=False)
class RecordContext:
    """The record that the mentions come from."""

    text: str
    mentions: Sequence[Mention]
    """All of the record's, whichever strategy replaces them."""
    key: bytes
    """Empty when no strategy of the run needs one."""
    proposals: Mapping[tuple[str, str], str] = field(default_factory=dict)
