"""How much of the file that will be shared is masked, after any repair, and which records are not changed at all."""

import re
from collections.abc import Iterator

from leakgauge.measure.figures.figure import CountedRecord, Counts, Figure, Frame, Reading, Run, totals_by_name, typed
from leakgauge.model.metrics import MetricsModel
from leakgauge.model.outcomes import ratio
from leakgauge.model.spans import resolve_overlaps
from leakgauge.text.wording import counted, percent, rows_named

_WORD = re.compile(r"[^\W_]+")
_MOST_ROWS = 100
_MOST_OF_THE_REST = 0.5
# Where nearly all the text is personal, the judge's misses alone would look like too much masking.
_SMALLEST_EXCESS = 0.2


class Masking(MetricsModel):
    """Shares of the letters and digits. A failed or rewritten record has no masks, and is left out."""

    share: float | None = None
    sensitive_share: float | None = None
    """In the values that the judge listed, masked or not."""

    @property
    def is_excessive(self) -> bool:
        """Whether most of the text in which the judge saw nothing personal is masked too."""
        if self.share is None or self.sensitive_share is None:
            return False
        return self.share - self.sensitive_share > max(_MOST_OF_THE_REST * (1 - self.sensitive_share), _SMALLEST_EXCESS)


class UnchangedRecords(MetricsModel):
    """Those whose output is the original, although the judge, the gold or a typed column shows an identifier in it."""

    records: int
    rows: list[int]
    """The first of their row numbers."""


def _count_letters(record: CountedRecord) -> None:
    """Letters and digits: in all and masked, then in a judged record and in the words of the judge's values."""
    outcome, text = record.outcome, record.outcome.document.text
    if outcome.anonymized_text is None or outcome.rewritten:
        return
    words, masks = _WORD.findall(text), resolve_overlaps([*outcome.entities, *outcome.repaired_spans])
    masked = (word for mask in masks for word in _WORD.findall(text, mask.start, mask.end))
    letters = {"all": sum(map(len, words)), "masked": sum(map(len, masked))}
    if outcome.coverage:
        values = (finding.value for finding in outcome.coverage.findings if finding.verdict != "invented")
        listed = {word for value in values for word in _WORD.findall(value)}
        letters |= {"judged": letters["all"], "sensitive": sum(len(word) for word in words if word in listed)}
    record.totals.update({("letters", name, ""): count for name, count in letters.items()})


def _pool_masking(counts: Counts) -> Masking:
    letters = totals_by_name(counts, "letters")
    return Masking(
        share=ratio(letters.get("masked", 0), letters.get("all", 0)),
        sensitive_share=ratio(letters.get("sensitive", 0), letters.get("judged", 0)),
    )


def _masking_reservations(masking: Masking, _: object) -> Iterator[str]:
    if masking.is_excessive:
        yield f"{percent(masking.share or 0)} of the text is masked, most of its harmless words too."


def _statements(masking: Masking, run: Run) -> Iterator[tuple[str, str]]:
    if masking.share is not None:
        verb = "marked" if run.strategy == "annotate" else "masked"
        yield "Evidence", f"{percent(masking.share)} of the text was {verb}."


def _readings(masking: Masking, _: object) -> Iterator[Reading]:
    meaning = "Of all letters and digits. The less, the more of the text stays useful."
    yield Reading("Text masked", masking.share, meaning=meaning)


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


MASKING = Figure[Masking](
    count=_count_letters,
    pool=_pool_masking,
    reservations=_masking_reservations,
    statements=_statements,
    readings=_readings,
)
UNCHANGED_RECORDS = Figure[UnchangedRecords](
    frames={"unchanged": Frame(typed("int32", "row"))},
    count=_count_unchanged,
    pool=_pool_unchanged,
    reservations=_unchanged_reservations,
)
