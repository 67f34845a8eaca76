"""The label in place of the value."""

from collections.abc import Sequence
from typing import Annotated, Literal

from leakgauge.strategies.base import SpanStrategy, checked_template
from leakgauge.strategies.mentions import Mention, RecordContext


class Redact(SpanStrategy):
    """Put the label in place of the value."""

    kind: Literal["redact"] = "redact"
    template: Annotated[str, checked_template()] = "[REDACTED_{LABEL}]"
    """May use {label} and {LABEL}."""

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        return [mention.fill(self.template) for mention in mentions]
