"""A published record's row in the frame that the estimate is made from."""

from collections import Counter

from leakgauge.measure.counts.exposure import Exposure
from leakgauge.measure.counts.mapping import LabelMapping
from leakgauge.model.labels import is_direct, resolve
from leakgauge.model.outcomes import Evidence, Outcome
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.model.spans import SpanIndex

FAINT = 0.2


def count_evidence(outcome: Outcome, evidence: Evidence | None) -> dict[str, float]:
    row: dict[str, float] = {"characters": len(outcome.document.text), "rewritten": outcome.rewritten}
    if evidence is None:
        return row | {"unweighed": bool(outcome.failures) or outcome.coverage is not None}
    row |= {
        "weighed": 1,
        "reveals_values": evidence.reveals_values,
        "hidden_direct": evidence.hidden_direct,
        "hidden_indirect": evidence.hidden_indirect,
        "other_scope": evidence.other_scope,
        "flagged_direct": 0 if outcome.repaired_spans else evidence.flagged_direct,
        "flagged_indirect": 0 if outcome.repaired_spans else evidence.flagged_indirect,
        "faint": sum(doubt.score for doubt in evidence.doubts if doubt.score < FAINT),
    }
    repaired = SpanIndex(outcome.repaired_spans)
    for doubt in evidence.doubts:
        for kind in ("doubted", "repaired") if repaired.holds(doubt) else ("doubted",):
            column = f"{kind}_{_part(doubt.label)}"
            row[column] = row.get(column, 0) + doubt.score
    return row


def count_gold(exposure: Exposure, mapping: LabelMapping) -> dict[str, float]:
    """As the file will be shared: after any repair."""
    row = Counter(labelled=1)
    for span, visible in exposure.spans:
        label = mapping.canonical_label(span.label)
        row[f"gold_{'hidden' if visible <= exposure.repaired else 'leaked'}_{_part(label)}"] += 1
        row["gold_unknown_kind"] += not (resolve(label) or label in PERSONAL_FACTS)
    return dict(row)


def _part(label: str) -> str:
    return "direct" if is_direct(label) else "indirect"
