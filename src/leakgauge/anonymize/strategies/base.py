"""What the strategies that replace spans have in common, and what they are given."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import Formatter
from typing import ClassVar, NamedTuple

from pydantic import AfterValidator

from leakgauge.model.document import Cell, Trait
from leakgauge.model.settings import Settings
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


class SpanStrategy(Settings):
    """A strategy's settings, and how it replaces a value."""

    needs_key: ClassVar[bool] = False
    reveals_values: ClassVar[bool] = False
    """Whether the output holds detected values in full, and so must stay private."""

    kind: str
    """The strategy's name. A subclass narrows it to a Literal with a default."""

    @property
    def safe_harbor_objection(self) -> str | None:
        """What it does that Safe Harbor does not allow, to follow the strategy's name in a sentence."""
        return None

    @abstractmethod
    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        """A replacement for each mention. They come from one record, distinct and in reading order."""


def checked_template(*required: str) -> AfterValidator:
    """Accept a template that uses each required field, and no others but {label} and {LABEL}."""
    allowed = ("label", "LABEL", *required)

    def check(template: str) -> str:
        try:
            fields = [field for field in Formatter().parse(template) if field[1] is not None]
        except ValueError:
            raise ValueError("the template has an unmatched brace; write {{ or }} for a literal one") from None
        if any(name not in allowed or spec or conversion for _, name, spec, conversion in fields):
            raise ValueError(f"the template may use only {', '.join(f'{{{name}}}' for name in allowed)}")
        for name in required:
            if all(field[1] != name for field in fields):
                raise ValueError(f"the template must use {{{name}}}")
        return template

    return AfterValidator(check)
