"""Pool the counts of all batches into the figures of a run."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from leakgauge.measure.counts.frames import STATES, Counts, concatenate, sums, totals, totals_by_name
from leakgauge.measure.counts.mapping import LabelMapping
from leakgauge.measure.figures.against_gold import summarize_judge, summarize_scores
from leakgauge.measure.figures.estimate import estimate_hidden
from leakgauge.measure.figures.intervals import interval
from leakgauge.measure.figures.known_values import summarize_known_values
from leakgauge.measure.figures.masking import summarize_masking, summarize_remaining, summarize_unchanged
from leakgauge.measure.figures.surrogates import summarize_surrogates
from leakgauge.model.metrics.figures import (
    CoverageCounts,
    CoverageDetails,
    CoverageIntervals,
    Figures,
    LabelCoverage,
    Rating,
    RecordCounts,
    RepairCounts,
    Validity,
)
from leakgauge.model.outcomes import COVERED, entity_coverage, ratio
from leakgauge.text.languages.identify import language_shares

CAVEAT = "Coverage counts only the values that the judge lists. The share really hidden may be lower or higher."
_PROBLEMS = ("false_positive", "wrong_label", "wrong_boundary")


def summarize(counts: Iterable[Counts], mapping: LabelMapping) -> Figures:
    """Batch size and order do not change the result."""
    pooled = concatenate(counts)
    total = sums(pooled["records"])
    states = {name: total[name] for name in (*STATES, "needs_human_review", "labelled")}
    languages = language_shares(totals_by_name(pooled, "language"))
    return Figures(
        records=RecordCounts(total=len(pooled["records"]), **states),
        estimate=estimate_hidden(pooled, languages.unsupported_share or 0),
        entity_coverage=entity_coverage(total["final"], total["leaked"]) if total["judged"] else None,
        verified_coverage=ratio(total["covered"], total["covered"] + total["leaked"]),
        coverage=_coverage(pooled, total),
        scores=summarize_scores(pooled, mapping),
        judge_quality=summarize_judge(pooled),
        validity=_validity(pooled),
        ratings=_ratings(pooled),
        known_values=summarize_known_values(pooled),
        surrogates=summarize_surrogates(pooled),
        masking=summarize_masking(pooled),
        unchanged=summarize_unchanged(pooled),
        **dict(languages),
    )


def _coverage(counts: Counts, total: dict[str, int]) -> CoverageDetails:
    records, verdicts = counts["records"], totals_by_name(counts, "verdict")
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
        remaining=summarize_remaining(counts),
    )


def _label_coverage(detected: int, covered: int, leaked: int) -> LabelCoverage:
    coverage = ratio(covered, covered + leaked)
    return LabelCoverage(detected=detected, covered=covered, leaked=leaked, verified_coverage=coverage)


def _validity(counts: Counts) -> Validity | None:
    checked, objections = totals_by_name(counts, "validity"), totals_by_name(counts, "objection")
    if not checked:
        return None
    return Validity(
        records=checked["records"],
        detections=checked["detections"],
        valid_share=ratio(max(checked["detections"] - sum(objections.values()), 0), checked["detections"]),
        problems={problem: objections.get(problem, 0) for problem in _PROBLEMS},
    )


def _ratings(counts: Counts) -> dict[str, Rating] | None:
    histograms: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, stars), count in totals(counts, "rating").items():
        histograms[name][stars] = count
    return {
        name: Rating(
            records=histogram.total(),
            mean=sum(int(stars) * count for stars, count in histogram.items()) / histogram.total(),
            counts=dict(histogram),
        )
        for name, histogram in histograms.items()
    } or None
