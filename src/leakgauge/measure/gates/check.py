"""All of a run's gates, and their joint result."""

from leakgauge.measure.counts.frames import Counts
from leakgauge.measure.gates.limits import check_limits
from leakgauge.measure.gates.regression import check_regression
from leakgauge.measure.history import StoredRun
from leakgauge.measure.settings import GateSettings
from leakgauge.model.metrics.gates import Gates
from leakgauge.model.metrics.run import RunMetrics


def check_gates(settings: GateSettings, metrics: RunMetrics, counts: Counts) -> Gates:
    """Call this before the run is saved. The gates that `metrics` already holds are ignored."""
    if metrics.has_nothing_new:
        return Gates.from_verdicts([])
    verdicts = list(check_limits(settings, metrics))
    if settings.baseline is not None:
        verdicts.append(check_regression(settings.baseline, StoredRun(metrics, counts)))
    return Gates.from_verdicts(verdicts)
