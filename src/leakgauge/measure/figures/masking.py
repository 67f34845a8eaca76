"""The figures of the file that will be shared: how much of it is masked, and which of the judge's leaks remain."""

from leakgauge.measure.counts.frames import Counts, totals_by_name
from leakgauge.model.metrics.masking import Masking, RemainingLeaks, UnchangedRecords
from leakgauge.model.outcomes import ratio

_MOST_ROWS = 100


def summarize_masking(counts: Counts) -> Masking:
    letters = totals_by_name(counts, "letters")
    return Masking(
        share=ratio(letters.get("masked", 0), letters.get("all", 0)),
        sensitive_share=ratio(letters.get("sensitive", 0), letters.get("judged", 0)),
    )


def summarize_remaining(counts: Counts) -> RemainingLeaks:
    records = totals_by_name(counts, "records_with").get("remaining_leaks", 0)
    return RemainingLeaks(records=records, by_label=totals_by_name(counts, "remaining_leak"))


def summarize_unchanged(counts: Counts) -> UnchangedRecords:
    rows = counts["unchanged"]["row"]
    return UnchangedRecords(records=len(rows), rows=sorted(set(rows.tolist()))[:_MOST_ROWS])
