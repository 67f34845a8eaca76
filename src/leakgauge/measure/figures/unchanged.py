"""The records that come back as they went in."""

from collections.abc import Iterator

from leakgauge.measure.figures.figure import CountedRecord, Counts, Figure, Frame, Run, typed
from leakgauge.model.metrics import MetricsModel
from leakgauge.text.wording import counted, rows_named

_MOST_ROWS = 100


class UnchangedRecords(MetricsModel):
    """Those whose output is the original, although the judge, the gold or a typed column shows an identifier in it."""

    records: int
    rows: list[int]
    """The first of their row numbers."""


def _count_unchanged(record: CountedRecord) -> None:
    """A tool that only trims a text, or changes its line ends, has not changed it."""
    outcome, coverage, exposure = record.outcome, record.coverage, record.exposure
    has_identifiers = (coverage and coverage.leaks) or (exposure and exposure.spans) or outcome.unaided
    output = outcome.anonymized_text
    if has_identifiers and output is not None and output.split() == outcome.document.text.split():
        record.add("unchanged", {"row": outcome.document.row})


def _pool_unchanged(counts: Counts) -> UnchangedRecords:
    rows = counts["unchanged"]["row"]
    return UnchangedRecords(records=len(rows), rows=sorted(set(rows.tolist()))[:_MOST_ROWS])


def _unchanged_reservations(unchanged: UnchangedRecords, run: Run) -> Iterator[str]:
    if run.is_audit and unchanged.records:
        rows, them = rows_named(unchanged.rows), "it" if unchanged.records == 1 else "them"
        yield f"{counted(unchanged.records, 'record')} came back unchanged, with identifiers in {them}: {rows}."


UNCHANGED_RECORDS = Figure[UnchangedRecords](
    frames={"unchanged": Frame(typed("int32", "row"))},
    count=_count_unchanged,
    pool=_pool_unchanged,
    reservations=_unchanged_reservations,
)
