"""Pool the counts of all batches into the figures of a run."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from leakgauge.core.count_frames import STATES, Counts, concatenate, sums, totals, totals_by_name
from leakgauge.core.figures import Json
from leakgauge.core.outcomes import COVERED, entity_coverage, ratio
from leakgauge.results.figures.against_gold import summarize_judge, summarize_scores
from leakgauge.results.figures.bootstrap import interval
from leakgauge.steps.score.mapping import LabelMapping

CAVEAT = (
    "Coverage counts only the values that this judge can see. It is an upper bound, not a proof that nothing leaked."
)
_PROBLEMS = ("false_positive", "wrong_label", "wrong_boundary")


def summarize(counts: Iterable[Counts], mapping: LabelMapping) -> Json:
    """JSON in the shape that docs/scoring.md gives. Batch size and order do not change it."""
    pooled = concatenate(counts)
    total = sums(pooled["records"])
    return {
        "records": {"total": len(pooled["records"])}
        | {name: total[name] for name in (*STATES, "needs_human_review", "labelled")},
        "entity_coverage": entity_coverage(total["final"], total["leaked"]) if total["judged"] else None,
        "verified_coverage": ratio(total["covered"], total["covered"] + total["leaked"]),
        "coverage": _coverage(pooled, total),
        "scores": summarize_scores(pooled, mapping),
        "judge_quality": summarize_judge(pooled),
        "validity": _validity(pooled),
        "ratings": _ratings(pooled),
    }


def _coverage(counts: Counts, total: dict[str, int]) -> Json:
    records, verdicts = counts["records"], totals_by_name(counts, "verdict")
    final, covered, leaked = (records[name][records["judged"] == 1] for name in ("final", "covered", "leaked"))
    labels = counts["labels"].groupby("label", as_index=False)[["detected", "covered", "leaked"]].sum()
    return {
        "counts": {name: total[name] for name in ("final", "covered", "leaked")}
        | {"invented": verdicts.get("invented", 0), "records_with_leaks": int((leaked > 0).sum())},
        "intervals": {
            "entity_coverage": interval(final, final + leaked),
            "verified_coverage": interval(covered, covered + leaked),
        },
        "ways_covered": {way: verdicts.get(way, 0) for way in COVERED},
        "invented_share": ratio(verdicts.get("invented", 0), sum(verdicts.values())),
        "by_label": {label: _label_coverage(*map(int, row)) for label, *row in labels.itertuples(index=False)},
        "repairs": {"records": int((records["repairs"] > 0).sum()), "total": total["repairs"]},
        "caveat": CAVEAT,
    }


def _label_coverage(detected: int, covered: int, leaked: int) -> Json:
    coverage = ratio(covered, covered + leaked)
    return {"detected": detected, "covered": covered, "leaked": leaked, "verified_coverage": coverage}


def _validity(counts: Counts) -> Json | None:
    seen, objections = totals_by_name(counts, "validity"), totals_by_name(counts, "objection")
    if not seen:
        return None
    return {
        "records": seen["records"],
        "detections": seen["detections"],
        "valid_share": ratio(max(seen["detections"] - sum(objections.values()), 0), seen["detections"]),
        "problems": {problem: objections.get(problem, 0) for problem in _PROBLEMS},
    }


def _ratings(counts: Counts) -> Json | None:
    given: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, stars), count in totals(counts, "rating").items():
        given[name][stars] = count
    return {
        name: {
            "records": spread.total(),
            "mean": sum(int(stars) * count for stars, count in spread.items()) / spread.total(),
            "counts": dict(spread),
        }
        for name, spread in given.items()
    } or None
