"""How the judge does against gold, and its coverage corrected with that by prediction-powered inference."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from leakgauge.measure.figures.figure import Counts, Figure, Reading, Run, sums
from leakgauge.measure.figures.intervals import TAIL, interval
from leakgauge.model.metrics import Interval, MetricsModel
from leakgauge.model.outcomes import ratio

_FEWEST_RECORDS = 5


class JudgeIntervals(MetricsModel):
    leaks_found: Interval | None
    flag_precision: Interval | None


class CorrectedCoverage(MetricsModel):
    coverage: float
    interval: Interval


class JudgeQuality(MetricsModel):
    """Over the records that are both labelled and judged."""

    records: int
    leaks: int
    leaks_found: float | None
    flags: int
    flag_precision: float | None
    estimated_coverage: float | None
    true_coverage: float | None
    intervals: JudgeIntervals
    corrected: CorrectedCoverage | None


def _pool(counts: Counts) -> JudgeQuality | None:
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


def corrected_coverage(judged: pd.DataFrame, labelled: pd.DataFrame, population: int) -> CorrectedCoverage | None:
    """Estimate the share of sensitive spans that are hidden in all `population` records.

    `judged` holds `covered` and `leaked` for each judged record. `labelled` is the part of them that has gold, with
    `spans` and `hidden` too, and is taken to be a random part. The gold's share is adjusted by how the judge rates
    the other records against the labelled ones, weighted by how well judge and gold agree (PPI++).
    """
    from scipy.special import stdtrit  # few runs get here, and it is slow to import

    size, informative = len(labelled), int(np.count_nonzero(labelled["spans"]))
    if informative < _FEWEST_RECORDS:
        return None
    gold_share = labelled["hidden"].sum() / labelled["spans"].sum()
    gold_residuals = ((labelled["hidden"] - gold_share * labelled["spans"]) / labelled["spans"].mean()).to_numpy()

    judged_share = judged["covered"].sum() / max((judged["covered"] + judged["leaked"]).sum(), 1)
    all_judge_residuals, judge_residuals = (
        (rows["covered"] - judged_share * (rows["covered"] + rows["leaked"])).to_numpy() for rows in (judged, labelled)
    )
    judge_variance = judge_residuals.var(ddof=1)
    weight = max(np.cov(gold_residuals, judge_residuals)[0, 1] / judge_variance, 0) if judge_variance > 1e-12 else 0
    estimate = float(np.clip(gold_share + weight * (all_judge_residuals.mean() - judge_residuals.mean()), 0, 1))

    unexplained = (gold_residuals - weight * judge_residuals).var(ddof=2)
    gold_variance = gold_residuals.var(ddof=1)
    variance = unexplained * (1 / size - 1 / len(judged)) + gold_variance * (1 / len(judged) - 1 / population)
    # Gold that shows no error has no variance; it then counts as one trial for each record.
    trials = gold_share * (1 - gold_share) / variance if variance > 1e-12 else informative
    quantile = float(stdtrit(informative - 2, 1 - TAIL))
    return CorrectedCoverage(coverage=estimate, interval=_wilson_interval(estimate, trials, quantile))


def _wilson_interval(share: float, trials: float, quantile: float) -> list[float]:
    """Unlike a symmetric interval, it keeps its confidence level when coverage is close to 1."""
    shrinkage = quantile**2 / trials
    centre = (share + shrinkage / 2) / (1 + shrinkage)
    margin = math.sqrt(shrinkage * share * (1 - share) + shrinkage**2 / 4) / (1 + shrinkage)
    return [max(float(centre - margin), 0.0), min(float(centre + margin), 1.0)]


def _readings(judge: JudgeQuality, run: Run) -> Iterator[Reading]:
    if corrected := judge.corrected:
        yield Reading(f"Hidden{run.before_repair}, corrected for all records", corrected.coverage, corrected.interval)
    found, right = _as_count(judge.leaks_found, judge.leaks), _as_count(judge.flag_precision, judge.flags)
    yield Reading("Judge against gold", f"true leaks found: {found}; flags right: {right}")


def _as_count(fraction: float | None, whole: int) -> str:
    return f"{round((fraction or 0) * whole):,} of {whole:,}"


JUDGE_QUALITY = Figure[JudgeQuality](pool=_pool, readings=_readings)
