"""Which runs `last` stands for. Only a series' regular job moves it."""

import logging

from leakgauge.errors import InputError
from leakgauge.measure.history import StoredRun, list_runs, load_run
from leakgauge.model.metrics.figures import Figures
from leakgauge.model.metrics.run import RunMetrics

REGRESSION = "regression"
# Against a much smaller run hardly any fall is significant, so passing says little and so would the next comparison.
_SMALLEST_SHARE_OF_EVIDENCE = 0.5

logger = logging.getLogger(__name__)


def has_figures(metrics: Figures) -> bool:
    has_gold = (metrics.scores and metrics.scores.gold_spans) or (
        metrics.known_values and metrics.known_values.mentions
    )
    return metrics.verified_coverage is not None or bool(has_gold)


def find_baselines(run: RunMetrics) -> tuple[StoredRun, list[RunMetrics]] | None:
    """The last baseline, and all that the series has had since a fall was last accepted, oldest first."""
    earlier = [
        metrics
        for metrics in list_runs(run.run.series)
        if metrics.run.id != run.run.id and not metrics.gates.failed and has_figures(metrics)
    ]
    while earlier:
        baselines = _choose(earlier, run)
        if last := load_or_warn(baselines[-1]):
            return last, baselines
        earlier.remove(baselines[-1])
    return None


def load_or_warn(metrics: RunMetrics) -> StoredRun | None:
    try:
        return load_run(metrics.run.id)
    except InputError as error:
        logger.warning("%s", error)
        return None


def _choose(earlier: list[RunMetrics], run: RunMetrics) -> list[RunMetrics]:
    """`earlier` has the oldest first."""
    nearest = min(_distance(metrics, run) for metrics in earlier)
    first, *later = (metrics for metrics in earlier if _distance(metrics, run) == nearest)
    baselines, gate_in_use = [first], _is_gated(first)
    for metrics in later:
        if _is_gated(metrics):
            gate_in_use = True
            if _passed_comparison(metrics) and not _is_much_smaller(metrics, baselines[-1]):
                baselines.append(metrics)
        # A run without the gate accepts a fall, but only for its own setup: one with another was a trial.
        elif not gate_in_use or _same_setup(metrics, run):
            baselines = [metrics]

    # After an upgrade or under a new name, an input's first run has to earn its place like any other.
    if before := [one for one in earlier[: earlier.index(first)] if one.hashes.comparable_with(run.hashes)]:
        last, previous = baselines[-1], _choose(before, run)
        too_small = _passed_comparison(last) and _is_much_smaller(last, previous[-1]) and _is_much_smaller(last, run)
        trial = not gate_in_use and any(map(_is_gated, before)) and not _same_setup(last, run)
        if too_small or trial:
            return previous
    return baselines


def _distance(earlier: RunMetrics, run: RunMetrics) -> tuple[bool, bool, bool]:
    """The same judge and scope count most. Then comes the same input, then an unrecorded one, then any other."""
    hashes = earlier.hashes
    return not hashes.comparable_with(run.hashes), hashes.input != run.hashes.input, hashes.input is not None


def _is_gated(metrics: RunMetrics) -> bool:
    return any(verdict.gate == REGRESSION for verdict in metrics.gates.verdicts)


def _passed_comparison(metrics: RunMetrics) -> bool:
    return any(verdict.gate == REGRESSION and verdict.passed for verdict in metrics.gates.verdicts)


def _same_setup(one: RunMetrics, other: RunMetrics) -> bool:
    return (one.setup, one.hashes.detector) == (other.setup, other.hashes.detector)


def _is_much_smaller(one: Figures, other: Figures) -> bool:
    return _evidence(one) < _SMALLEST_SHARE_OF_EVIDENCE * _evidence(other)


def _evidence(metrics: Figures) -> int:
    """The values on which its figures rest."""
    counts = metrics.coverage.counts
    return counts.covered + counts.leaked + (metrics.scores.gold_spans if metrics.scores else 0)
