"""All of a run's gates, and their joint result."""

from leakgauge.config.gates import GateSettings
from leakgauge.core.count_frames import Counts
from leakgauge.core.figures import Json
from leakgauge.results.gates.limits import check_limits
from leakgauge.results.gates.regression import check_regression
from leakgauge.results.history import StoredRun


def check_gates(settings: GateSettings, metrics: Json, counts: Counts) -> Json:
    """Call this before the run is saved. `passed` is None when no gate was set, or none had anything to check."""
    verdicts = list(check_limits(settings, metrics))
    if settings.baseline is not None:
        verdicts.append(check_regression(settings.baseline, StoredRun(metrics, counts)))
    decided = [verdict.passed for verdict in verdicts if verdict.passed is not None]
    return {"passed": all(decided) if decided else None, "verdicts": [verdict._asdict() for verdict in verdicts]}
