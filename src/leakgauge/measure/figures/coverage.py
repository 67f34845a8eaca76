"""Which records were judged, and how many of the values that the judge listed in them are hidden."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from leakgauge.measure.figures.figure import (
    LABEL,
    CountedRecord,
    Counts,
    Figure,
    Frame,
    Reading,
    Run,
    Shares,
    Table,
    TableRow,
    Trend,
    Watched,
    rounded,
    sums,
    totals_by_name,
    typed,
)
from leakgauge.measure.figures.intervals import interval
from leakgauge.measure.scores.matching import detections
from leakgauge.model.labels import is_direct
from leakgauge.model.metrics import Interval, MetricsModel
from leakgauge.model.outcomes import COVERED, entity_coverage, ratio
from leakgauge.model.spans import Span, SpanIndex

CAVEAT = "Coverage counts only the values that the judge lists. The share really hidden may be lower or higher."
_STATES = ("judged", "unjudged", "failed", "not_sampled")


class RecordCounts(MetricsModel):
    total: int
    judged: int
    unjudged: int
    failed: int
    not_sampled: int
    needs_human_review: int
    labelled: int

    @property
    def failed_or_unjudged(self) -> int:
        return self.failed + self.unjudged

    @property
    def warnings(self) -> list[str]:
        if self.not_sampled and not (self.judged or self.unjudged):
            return ["The judged sample is empty, so no record was checked for leaks: raise --judge-sample."]
        return []


class CoverageCounts(MetricsModel):
    final: int
    covered: int
    leaked: int
    invented: int
    records_with_leaks: int


class CoverageIntervals(MetricsModel):
    entity_coverage: Interval | None
    verified_coverage: Interval | None


class LabelCoverage(MetricsModel):
    detected: int
    covered: int
    leaked: int
    verified_coverage: float | None


class RepairCounts(MetricsModel):
    records: int
    total: int


class RemainingLeaks(MetricsModel):
    """The judge's leaks that no repair has masked."""

    records: int
    by_label: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.by_label.values())


class CoverageDetails(MetricsModel):
    counts: CoverageCounts
    intervals: CoverageIntervals
    ways_covered: dict[str, int]
    invented_share: float | None
    by_label: dict[str, LabelCoverage]
    repairs: RepairCounts
    caveat: str
    remaining: RemainingLeaks

    @property
    def repaired(self) -> int:
        """The leaks that were masked after coverage was measured."""
        return self.counts.leaked - self.remaining.total


def is_repaired(occurrences: Iterable[tuple[int, int]], repaired: SpanIndex) -> bool:
    """A leak without a place in the text cannot have been masked."""
    held = [repaired.holds(Span(start, end, "")) for start, end in occurrences]
    return bool(held) and all(held)


def _count_record(record: CountedRecord) -> None:
    outcome, coverage = record.outcome, record.coverage
    row: dict[str, object] = {
        record.state: 1,
        "needs_human_review": int(outcome.needs_human_review),
        "labelled": int(outcome.document.gold is not None),
        "repairs": outcome.repairs,
        "entity_coverage": coverage.entity_coverage if coverage else None,
        "verified_coverage": coverage.verified_coverage if coverage else None,
    }
    if coverage:
        row |= {"final": coverage.n_final, "covered": coverage.n_covered, "leaked": len(coverage.leaks)}
    record.add("records", row)


def _count_labels(record: CountedRecord) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for span in detections(record.outcome):
        counts[record.mapping.canonical_label(span.label)]["detected"] += 1
    if coverage := record.coverage:
        for finding in coverage.findings:
            record.totals["verdict", finding.verdict, ""] += 1
            if finding.verdict != "invented":
                counts[record.known_label(finding.label)]["covered" if finding.verdict in COVERED else "leaked"] += 1
        repaired = SpanIndex(record.outcome.repaired_spans)
        if remaining := [leak for leak in coverage.leaks if not is_repaired(leak.occurrences, repaired)]:
            record.totals["records_with", "remaining_leaks", ""] += 1
            record.totals.update(("remaining_leak", record.known_label(leak.label), "") for leak in remaining)
    record.add_by_label("labels", counts)


def _pool_records(counts: Counts) -> RecordCounts:
    total = sums(counts["records"])
    states = {name: total[name] for name in (*_STATES, "needs_human_review", "labelled")}
    return RecordCounts(total=len(counts["records"]), **states)


def _pool_entity_coverage(counts: Counts) -> float | None:
    total = sums(counts["records"])
    return entity_coverage(total["final"], total["leaked"]) if total["judged"] else None


def _pool_verified_coverage(counts: Counts) -> float | None:
    total = sums(counts["records"])
    return ratio(total["covered"], total["covered"] + total["leaked"])


def _pool_details(counts: Counts) -> CoverageDetails:
    records, total, verdicts = counts["records"], sums(counts["records"]), totals_by_name(counts, "verdict")
    final, covered, leaked = (records[name][records["judged"] == 1] for name in ("final", "covered", "leaked"))
    labels = counts["labels"].groupby("label", as_index=False)[["detected", "covered", "leaked"]].sum()
    return CoverageDetails(
        counts=CoverageCounts(
            final=total["final"],
            covered=total["covered"],
            leaked=total["leaked"],
            invented=verdicts.get("invented", 0),
            records_with_leaks=int((leaked > 0).sum()),
        ),
        intervals=CoverageIntervals(
            entity_coverage=interval(final, final + leaked), verified_coverage=interval(covered, covered + leaked)
        ),
        ways_covered={way: verdicts.get(way, 0) for way in COVERED},
        invented_share=ratio(verdicts.get("invented", 0), sum(verdicts.values())),
        by_label={label: _label_coverage(*map(int, row)) for label, *row in labels.itertuples(index=False)},
        repairs=RepairCounts(records=int((records["repairs"] > 0).sum()), total=total["repairs"]),
        caveat=CAVEAT,
        remaining=RemainingLeaks(
            records=totals_by_name(counts, "records_with").get("remaining_leaks", 0),
            by_label=totals_by_name(counts, "remaining_leak"),
        ),
    )


def _label_coverage(detected: int, covered: int, leaked: int) -> LabelCoverage:
    coverage = ratio(covered, covered + leaked)
    return LabelCoverage(detected=detected, covered=covered, leaked=leaked, verified_coverage=coverage)


def _read_records(records: RecordCounts, _: object) -> Iterator[Reading]:
    states = records.model_dump(exclude={"total", "labelled"})
    counts = ", ".join(f"{count:,} {state.replace('_', ' ')}" for state, count in states.items() if count)
    yield Reading("Records", f"{records.total:,}: {counts}")


def _read_coverage(coverage: CoverageDetails, run: Run) -> Iterator[Reading]:
    when, intervals, remaining = run.before_repair, coverage.intervals, coverage.remaining
    meaning = "Of the values that the judge found, the share that is hidden."
    yield Reading(f"Verified coverage{when}", run.verified_coverage, intervals.verified_coverage, meaning)
    meaning = "Detected values, as a share of detected and leaked ones."
    yield Reading(f"Entity coverage{when}", run.entity_coverage, intervals.entity_coverage, meaning)
    leaks = f"{remaining.total:,} in {remaining.records:,} of the judged records"
    yield Reading("Leaked values", leaks if run.is_judged else None)
    if coverage.repairs.total:
        yield Reading("Repairs", f"{coverage.repairs.total:,} in {coverage.repairs.records:,} of the records")


def leak_rows(coverage: CoverageDetails) -> list[TableRow]:
    """The values that the judge listed, under its own labels. Most leaks first, and a repaired one is no leak."""
    remaining = coverage.remaining.by_label
    listed = {label: row for label, row in coverage.by_label.items() if row.covered or row.leaked}
    return [
        {
            "label": label,
            "kind": "direct" if is_direct(label) else "indirect",
            "leaked": remaining.get(label, 0),
            **({"repaired": listed[label].leaked - remaining.get(label, 0)} if coverage.repaired else {}),
            "covered": listed[label].covered,
            "verified_coverage": rounded(listed[label].verified_coverage),
        }
        for label in sorted(listed, key=lambda label: (-remaining.get(label, 0), -listed[label].covered, label))
    ]


def _detection_rows(coverage: CoverageDetails) -> list[TableRow]:
    """What was masked, under the detector's own labels. Most first."""
    rows = sorted(coverage.by_label.items(), key=lambda item: (-item[1].detected, item[0]))
    return [{"label": label, "detected": row.detected} for label, row in rows if row.detected]


def _verified_shares(coverage: CoverageDetails) -> Shares:
    rows: list[tuple[str | None, CoverageCounts | LabelCoverage]] = [
        (None, coverage.counts),
        *coverage.by_label.items(),
    ]
    return {label: (ratio(row.covered, row.covered + row.leaked), row.covered + row.leaked) for label, row in rows}


_EVERY_RECORD = Frame(
    dict.fromkeys((*_STATES, "needs_human_review", "labelled"), "int8")
    | typed("int32", "final covered leaked repairs")
    | typed("float64", "entity_coverage verified_coverage"),
    states=_STATES,
)
RECORDS = Figure[RecordCounts](
    frames={"records": _EVERY_RECORD},
    count=_count_record,
    pool=_pool_records,
    warnings=lambda records: records.warnings,
    readings=_read_records,
)
ENTITY_COVERAGE = Figure[float](pool=_pool_entity_coverage)
VERIFIED_COVERAGE = Figure[float](
    pool=_pool_verified_coverage, trends=[Trend("verified_coverage", "Verified coverage", float)]
)
COVERAGE = Figure[CoverageDetails](
    frames={"labels": Frame(LABEL | typed("int32", "detected covered leaked"))},
    count=_count_labels,
    pool=_pool_details,
    readings=_read_coverage,
    tables=[
        Table("leaks", "The values that the judge found, under its labels", leak_rows),
        Table("detections", "What was masked, under the detector's labels", _detection_rows),
    ],
    template="labels.html.j2",
    watched=[
        Watched(
            "verified_coverage",
            "verified coverage",
            "records",
            "labels",
            "covered",
            ("covered", "leaked"),
            _verified_shares,
            needs_judge=True,
        )
    ],
)
