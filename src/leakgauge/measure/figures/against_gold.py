"""The figures that need gold: the detector's scores, and the judge's."""

from leakgauge.measure.counts.frames import Counts, by_label, sums, totals, totals_by_name
from leakgauge.measure.counts.mapping import LabelMapping
from leakgauge.measure.counts.matching import ERROR_KINDS
from leakgauge.measure.figures.correction import corrected_coverage
from leakgauge.measure.figures.intervals import interval
from leakgauge.measure.scores.ratios import MatchCounts, classification_report, score_counts
from leakgauge.model.metrics.figures import JudgeIntervals, JudgeQuality
from leakgauge.model.metrics.scores import ConfusionCell, HiddenSpans, ScoreIntervals, Scores, UncountedGold
from leakgauge.model.outcomes import ratio


def summarize_scores(counts: Counts, mapping: LabelMapping) -> Scores | None:
    gold = counts["gold"]
    if gold.empty:
        return None
    total, errors = sums(gold), totals_by_name(counts, "error")
    confusion = sorted(totals(counts, "confusion").items(), key=lambda cell: (-cell[1], cell[0]))
    hidden = {label: sums(rows) for label, rows in by_label(counts["hidden"]).items()}
    report = classification_report(
        {label: MatchCounts(**sums(rows)) for label, rows in by_label(counts["entities"]).items()}
    )
    return Scores(
        **dict(report),
        records=len(gold),
        gold_spans=total["spans"],
        hidden=ratio(total["hidden"], total["spans"]),
        hidden_after_repair=ratio(total["hidden_after_repair"], total["spans"]),
        hidden_by_label={
            label: HiddenSpans(spans=row["spans"], hidden=row["hidden"] / row["spans"]) for label, row in hidden.items()
        },
        precision=ratio(total["masked_in_gold"], total["masked"]),
        token_level=score_counts(MatchCounts(*(total[f"token_{name}"] for name in MatchCounts._fields))),
        errors={kind: errors.get(kind, 0) for kind in ERROR_KINDS},
        confusion=[
            ConfusionCell(gold=true or None, predicted=found or None, count=count) for (true, found), count in confusion
        ],
        intervals=ScoreIntervals(
            precision=interval(gold["correct"], gold["predicted"]),
            recall=interval(gold["correct"], gold["support"]),
            f1=interval(2 * gold["correct"], gold["support"] + gold["predicted"]),
            hidden=interval(gold["hidden"], gold["spans"]),
            character_precision=interval(gold["masked_in_gold"], gold["masked"]),
        ),
        not_counted=UncountedGold(
            out_of_scope=totals_by_name(counts, "out_of_scope"), no_mask=totals_by_name(counts, "no_mask")
        ),
        mapping=mapping.describe(),
    )


def summarize_judge(counts: Counts) -> JudgeQuality | None:
    """Over the records that are both labelled and judged."""
    records = counts["records"]
    if counts["gold"].empty:
        return None
    judged = records.loc[records["judged"] == 1, ["key", "covered", "leaked"]]
    both = counts["gold"].merge(judged, on="key").sort_values("key")
    total = sums(both)
    leaks = total["spans"] - total["hidden"]
    anonymized = records[records["failed"] == 0]
    return JudgeQuality(
        records=len(both),
        leaks=leaks,
        leaks_found=ratio(total["leaks_found"], leaks),
        flags=total["flags"],
        flag_precision=ratio(total["flags_right"], total["flags"]),
        estimated_coverage=ratio(total["covered"], total["covered"] + total["leaked"]),
        true_coverage=ratio(total["hidden"], total["spans"]),
        intervals=JudgeIntervals(
            leaks_found=interval(both["leaks_found"], both["spans"] - both["hidden"]),
            flag_precision=interval(both["flags_right"], both["flags"]),
        ),
        # When every record has gold, `hidden` is exact and there is nothing to estimate.
        corrected=None if anonymized["labelled"].all() else corrected_coverage(judged, both, len(anonymized)),
    )
