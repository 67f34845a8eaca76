"""Which run `last` stands for. Only a series' regular job moves it."""

import logging

from leakgauge.core.metrics.figures import Figures
from leakgauge.core.metrics.gates import GateVerdict
from leakgauge.core.metrics.run import RunMetrics
from leakgauge.errors import InputError
from leakgauge.results.history import StoredRun, list_runs, load_run

REGRESSION = "regression"
# Against a much smaller run hardly any fall is significant, so passing says little and so would the next comparison.
_SMALLEST_SHARE_OF_EVIDENCE = 0.5

logger = logging.getLogger(__name__)


def has_figures(metrics: Figures) -> bool:
    return metrics.verified_coverage is not None or bool(metrics.scores and metrics.scores.gold_spans)


def find_last(run: RunMetrics) -> StoredRun | None:
    earlier = [
        metrics
        for metrics in list_runs(run.run.series)
        if metrics.run.id != run.run.id and not metrics.gates.failed and has_figures(metrics)
    ]
    while earlier:
        last = _choose(earlier, run)
        try:
            return load_run(last.run.id)
        except InputError as error:
            logger.warning("%s", error)
            earlier.remove(last)
    return None


def _choose(earlier: list[RunMetrics], run: RunMetrics) -> RunMetrics:
    """`earlier` has the oldest first."""
    nearest = min(_distance(metrics, run) for metrics in earlier)
    last, *later = (metrics for metrics in earlier if _distance(metrics, run) == nearest)
    for metrics in later:
        if _replaces(metrics, last, run):
            last = metrics
    return last


def _distance(earlier: RunMetrics, run: RunMetrics) -> tuple[bool, bool, bool]:
    """The same judge and scope count most. Then comes the same input, then an unrecorded one, then any other."""
    hashes = earlier.hashes
    return not hashes.comparable_with(run.hashes), hashes.input != run.hashes.input, hashes.input is not None


def _replaces(later: RunMetrics, last: RunMetrics, run: RunMetrics) -> bool:
    if verdict := _regression_verdict(later):
        return verdict.passed is True and _evidence(later) >= _SMALLEST_SHARE_OF_EVIDENCE * _evidence(last)
    # A run without the gate accepts a fall, but only for its own setup: one with another was a trial.
    return not _regression_verdict(last) or (later.setup, later.hashes.detector) == (run.setup, run.hashes.detector)


def _regression_verdict(metrics: RunMetrics) -> GateVerdict | None:
    return next((verdict for verdict in metrics.gates.verdicts if verdict.gate == REGRESSION), None)


def _evidence(metrics: Figures) -> int:
    """The values on which its figures rest."""
    counts = metrics.coverage.counts
    return counts.covered + counts.leaked + (metrics.scores.gold_spans if metrics.scores else 0)
