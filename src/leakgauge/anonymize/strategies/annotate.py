"""The value, marked with its label."""

from collections.abc import Sequence
from typing import Annotated, Literal

from leakgauge.anonymize.strategies.base import Mention, RecordContext, SpanStrategy, checked_template


class Annotate(SpanStrategy):
    """Keep the value and mark it, for review. The output is not anonymous."""

    reveals_values = True

    kind: Literal["annotate"] = "annotate"
    template: Annotated[str, checked_template("value")] = "<{value}, {label}>"
    """Must use {value}; may use {label} and {LABEL}."""

    @property
    def safe_harbor_objection(self) -> str | None:
        return "keeps the value"

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        return [mention.fill(self.template, value=mention.value) for mention in mentions]
