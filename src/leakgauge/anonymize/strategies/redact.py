"""The label in place of the value."""

from collections.abc import Sequence
from typing import Annotated, Literal

from leakgauge.anonymize.strategies.base import Mention, RecordContext, SpanStrategy, checked_template


class Redact(SpanStrategy):
    """Put the label in place of the value."""

    kind: Literal["redact"] = "redact"
    template: Annotated[str, checked_template()] = "[REDACTED_{LABEL}]"
    """May use {label} and {LABEL}."""

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        return [mention.fill(self.template) for mention in mentions]
