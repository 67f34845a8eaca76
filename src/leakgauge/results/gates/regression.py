"""The gate that compares a run with an earlier one."""

from leakgauge.config.gates import GateSettings
from leakgauge.core.metrics.gates import GateVerdict
from leakgauge.core.metrics.history import Change
from leakgauge.errors import InputError, SettingsError
from leakgauge.results.gates.baseline import REGRESSION, find_last, has_figures
from leakgauge.results.history import StoredRun, compare, load_run
from leakgauge.results.tables import cell_text

LAST = "last"


def check_baseline(settings: GateSettings) -> None:
    """Refuse a pinned baseline that cannot be loaded, before the run does any work."""
    if settings.baseline not in (None, LAST):
        try:
            load_run(str(settings.baseline))
        except InputError as error:
            raise SettingsError(f"The baseline cannot be used. {error}") from None


def check_regression(baseline: str, run: StoredRun) -> GateVerdict:
    if not has_figures(run.metrics):
        return _without_comparison(False, "The run has neither a verified coverage nor gold spans to compare.")
    try:
        before = find_last(run.metrics) if baseline == LAST else load_run(baseline)
    except InputError as error:
        return _without_comparison(False, f"The baseline cannot be used. {error}")
    if before is None:
        return _without_comparison(None, "Not compared: the series has no earlier passing run.")
    if before.metrics.verified_coverage is not None and run.metrics.verified_coverage is None:
        return _without_comparison(False, f"Verified coverage is undefined, unlike in run {before.id}.")

    comparison = compare(before, run)
    if comparison.declined:
        # With `last`, failing would block every run after a deliberate change. A pinned baseline can be updated.
        passed = None if baseline == LAST else False
        return _without_comparison(passed, f"Not compared with run {before.id}: {comparison.declined}.")
    falls = [_describe_fall(change) for change in comparison.regressions]
    against = f"run {before.id} ({'the same' if comparison.paired else 'other'} data)"
    detail = f"Worse than {against}: {'; '.join(falls)}." if falls else f"No label is worse than in {against}."
    return GateVerdict(gate=REGRESSION, passed=not falls, figure=len(falls), limit=0, detail=detail)


def _without_comparison(passed: bool | None, detail: str) -> GateVerdict:
    return GateVerdict(gate=REGRESSION, passed=passed, figure=None, limit=0, detail=detail)


def _describe_fall(change: Change) -> str:
    subject = f"{change.label or 'overall'} {change.figure.replace('_', ' ')}"
    return f"{subject} fell from {cell_text(change.before)} to {cell_text(change.after)}"
