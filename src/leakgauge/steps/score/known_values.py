"""A record's rows in the count frame of known values."""

from collections import Counter, defaultdict

from leakgauge.core.count_frames import Row
from leakgauge.core.outcomes import Outcome
from leakgauge.core.overlaps import SpanIndex
from leakgauge.core.records import Span
from leakgauge.steps.score.mapping import LabelMapping
from leakgauge.text.known.spans import is_hidden


def count_known_values(outcome: Outcome, mapping: LabelMapping) -> list[Row]:
    record = outcome.record
    if not (record.cells or record.known):
        return []
    counts: dict[str, Counter[str]] = defaultdict(Counter, {cell.label: Counter() for cell in record.cells})
    is_shared = outcome.shareable_text is not None
    masks = SpanIndex([*outcome.entities, *outcome.repaired_spans])
    for span, found in outcome.unaided:
        leaked = is_shared and not found and not is_hidden(record.text, span, masks)
        counts[span.label].update(mentions=1, found=found, leaked=leaked)
    known = SpanIndex(Span(one.start, one.end, "") for one in record.known)
    for span in outcome.entities if is_shared else ():
        counts[mapping.canonical_label(span.label)]["others"] += not known.touching(span)
    for label, row in counts.items():
        row["in_gold"] = record.gold is not None and mapping.gold_has(label)
    subject = record.subject_row or record.row
    return [{"key": record.key, "label": label, "subject": subject, **counts[label]} for label in sorted(counts)]
