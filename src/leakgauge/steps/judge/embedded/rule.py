"""A pattern of the judge's, with the reason that it gives for each match."""

from collections.abc import Iterable
from dataclasses import dataclass

from leakgauge.core.records import Span
from leakgauge.text.patterns import PatternRecognizer
from leakgauge.text.spans.harmless import drop_harmless
from leakgauge.text.view import NormalizedView

SpanWithReason = tuple[Span, str]


@dataclass(frozen=True)
class Rule:
    recognizer: PatternRecognizer
    reasoning: str
    topic: str | None = None
    """The personal fact that it hints at. A policy that keeps such facts has no use for the rule."""


def apply_rules(view: NormalizedView, rules: Iterable[Rule]) -> list[SpanWithReason]:
    reasons = {span: rule.reasoning for rule in rules for span in rule.recognizer.find(view)}
    return [(span, reasons[span]) for span in drop_harmless(view, list(reasons))]
