"""All of a run's gates, and their joint result."""

from leakgauge.config.gates import GateSettings
from leakgauge.gates.limits import check_limits
from leakgauge.gates.regression import check_regression
from leakgauge.history import StoredRun
from leakgauge.score.figures import Json
from leakgauge.score.frames import Counts


def check_gates(settings: GateSettings, metrics: Json, counts: Counts) -> Json:
    """Call this before the run is saved. `passed` is None when no gate was set, or none had anything to check."""
    verdicts = list(check_limits(settings, metrics))
    if settings.baseline is not None:
        verdicts.append(check_regression(settings.baseline, StoredRun(metrics, counts)))
    decided = [verdict.passed for verdict in verdicts if verdict.passed is not None]
    return {"passed": all(decided) if decided else None, "verdicts": [verdict._asdict() for verdict in verdicts]}
