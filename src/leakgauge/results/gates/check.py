"""All of a run's gates, and their joint result."""

from leakgauge.config.gates import GateSettings
from leakgauge.core.count_frames import Counts
from leakgauge.core.metrics.gates import Gates
from leakgauge.core.metrics.run import RunMetrics
from leakgauge.results.gates.limits import check_limits
from leakgauge.results.gates.regression import check_regression
from leakgauge.results.history import StoredRun


def check_gates(settings: GateSettings, metrics: RunMetrics, counts: Counts) -> Gates:
    """Call this before the run is saved. The gates that `metrics` already holds are ignored."""
    if metrics.has_nothing_new:
        return Gates.from_verdicts([])
    verdicts = list(check_limits(settings, metrics))
    if settings.baseline is not None:
        verdicts.append(check_regression(settings.baseline, StoredRun(metrics, counts)))
    return Gates.from_verdicts(verdicts)
