"""What the strategies that replace spans have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from string import Formatter
from typing import ClassVar

from pydantic import AfterValidator

from leakgauge.core.settings import Settings
from leakgauge.strategies.mentions import Mention, RecordContext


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
