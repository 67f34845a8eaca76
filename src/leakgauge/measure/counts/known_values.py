"""A record's rows in the count frame of known values."""

from collections import Counter, defaultdict

from leakgauge.detect.known.spans import is_hidden
from leakgauge.measure.counts.frames import Row
from leakgauge.measure.counts.mapping import LabelMapping
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span, SpanIndex


def count_known_values(outcome: Outcome, mapping: LabelMapping) -> list[Row]:
    document = outcome.document
    if not (document.cells or document.known):
        return []
    counts: dict[str, Counter[str]] = defaultdict(Counter, {cell.label: Counter() for cell in document.cells})
    is_shared = outcome.shareable_text is not None
    masks = SpanIndex([*outcome.entities, *outcome.repaired_spans])
    for span, found in outcome.unaided:
        leaked = is_shared and not found and not is_hidden(document.text, span, masks)
        counts[span.label].update(mentions=1, found=found, leaked=leaked)
    known = SpanIndex(Span(one.start, one.end, "") for one in document.known)
    for span in outcome.entities if is_shared else ():
        counts[mapping.canonical_label(span.label)]["others"] += not known.touching(span)
    for label, row in counts.items():
        row["in_gold"] = document.gold is not None and mapping.gold_has(label)
    subject = document.subject_row or document.row
    return [{"key": document.key, "label": label, "subject": subject, **counts[label]} for label in sorted(counts)]
