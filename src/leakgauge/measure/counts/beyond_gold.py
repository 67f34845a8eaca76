"""Gold speaks only for the labels that it has. This is what the judge saw of the others, in a labelled record."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from leakgauge.measure.counts.mapping import LabelMapping
from leakgauge.model.labels import is_direct
from leakgauge.model.outcomes import Evidence, Outcome
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps


def evidence_beyond_gold(outcome: Outcome, mapping: LabelMapping) -> Evidence | None:
    """None unless the record was judged. A place that the gold marks is the gold's, under any label."""
    if outcome.coverage is None:
        return None
    marked = SpanIndex(Span(one.start, one.end, "") for one in outcome.document.gold or ())

    def is_beyond(span: Span) -> bool:
        return not (marked.touching(span) or mapping.gold_has(span.label))

    places = (Span(*place, leak.label) for leak in outcome.coverage.leaks for place in leak.occurrences)
    flags = Counter(is_direct(one.label) for one in resolve_overlaps(filter(is_beyond, places)))
    evidence = outcome.evidence
    if evidence is None:  # a rewrite has no masks to weigh, so its leaks count as any other judge's flags do
        return Evidence(flagged_direct=flags[True], flagged_indirect=flags[False])
    masks = SpanIndex(outcome.entities)
    hidden = [one.span for one in outcome.suspicions or () if one.source == "judge" and masks.touching(one.span)]

    def share_beyond(*, direct: bool) -> float:
        own = [span for span in hidden if is_direct(span.label) == direct]
        return _weight(filter(is_beyond, own)) / (_weight(own) or 1)

    return replace(
        evidence,
        doubts=tuple(filter(is_beyond, evidence.doubts)),
        hidden_direct=evidence.hidden_direct * share_beyond(direct=True),
        hidden_indirect=evidence.hidden_indirect * share_beyond(direct=False),
        flagged_direct=min(evidence.flagged_direct, flags[True]),
        flagged_indirect=min(evidence.flagged_indirect, flags[False]),
    )


def _weight(spans: Iterable[Span]) -> float:
    return sum(span.score for span in spans)
