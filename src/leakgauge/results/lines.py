"""A record's result as JSON: a line of `records.jsonl`, and a row of the Python API's frame."""

from collections.abc import Iterable
from typing import Any

from leakgauge.core.outcomes import Finding, Outcome
from leakgauge.core.records import Span


def describe_outcome(outcome: Outcome, *, with_validity: bool) -> dict[str, Any]:
    record, coverage = outcome.record, outcome.coverage
    line = {
        "id": record.id,
        "row": record.row,
        "column": record.column,
        "text": record.text,
        "anonymized_text": outcome.anonymized_text,
        "error": outcome.error,
        "entities": describe_spans(record.text, outcome.entities),
        "entity_coverage": coverage and coverage.entity_coverage,
        "verified_coverage": coverage and coverage.verified_coverage,
        "leaked_entities": coverage and [_describe_leak(leak) for leak in coverage.leaks],
        "rewritten": outcome.rewritten,
        "needs_human_review": outcome.needs_human_review,
        "repairs": outcome.repairs,
        "repaired_entities": describe_spans(record.text, outcome.repaired_spans),
        "ratings": outcome.ratings,
    }
    return line | _describe_validity(outcome) if with_validity else line


def describe_spans(text: str, spans: Iterable[Span]) -> list[dict[str, Any]]:
    return [
        {"start": one.start, "end": one.end, "label": one.label, "value": text[one.start : one.end]}
        | {"score": round(one.score, 4)}
        for one in spans
    ]


def _describe_leak(leak: Finding) -> dict[str, Any]:
    occurrences = [{"start": start, "end": end} for start, end in leak.occurrences]
    return {"value": leak.value, "label": leak.label, "reasoning": leak.reasoning, "occurrences": occurrences}


def _describe_validity(outcome: Outcome) -> dict[str, Any]:
    if outcome.objections is None:
        return {"detection_valid": None, "detection_invalid_entities": None}
    spans = describe_spans(outcome.record.text, (objection.span for objection in outcome.objections))
    invalid = [
        span | {"problem": objection.problem, "reasoning": objection.reasoning}
        for span, objection in zip(spans, outcome.objections, strict=True)
    ]
    return {"detection_valid": not invalid, "detection_invalid_entities": invalid}
