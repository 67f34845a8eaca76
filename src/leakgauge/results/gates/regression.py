"""The gate that compares a run with an earlier one."""

from collections import defaultdict
from collections.abc import Iterator

from leakgauge.config.gates import GateSettings
from leakgauge.core.metrics.gates import GateVerdict
from leakgauge.core.metrics.history import Change
from leakgauge.errors import InputError, SettingsError
from leakgauge.results.gates.baseline import REGRESSION, find_last, has_figures
from leakgauge.results.history import StoredRun, compare, load_run
from leakgauge.results.history.comparison import UPGRADE
from leakgauge.results.summary import share
from leakgauge.results.wording import listed

LAST = "last"
_NEW_BASELINE = "The next run like this one is compared with it, unless another gate failed."
_PIN_AGAIN = "To compare from now on, give this run as the baseline."
_FIGURE_NAMES = {"verified_coverage": "verified coverage", "hidden": "hidden share", "unaided_recall": "unaided recall"}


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
        passed, remedy = (None, _NEW_BASELINE) if baseline == LAST else (False, _PIN_AGAIN)
        return _without_comparison(passed, f"Not compared with run {before.id}: {comparison.declined}. {remedy}")
    falls = comparison.regressions
    against = f"run {before.id} ({'the same' if comparison.paired else 'other'} data)"
    detail = f"Worse than {against}." if falls else f"No label is worse than in {against}."
    if comparison.across_upgrade:
        detail += f" Coverage was left out, because {UPGRADE}."
    detail = "\n".join([detail, *_describe_falls(falls)])
    return GateVerdict(gate=REGRESSION, passed=not falls, figure=len(falls), limit=0, detail=detail)


def _without_comparison(passed: bool | None, detail: str) -> GateVerdict:
    return GateVerdict(gate=REGRESSION, passed=passed, figure=None, limit=0, detail=detail)


def _describe_falls(falls: list[Change]) -> Iterator[str]:
    """One line for each label, with its largest fall. The worst label comes first."""
    by_label: dict[str, list[Change]] = defaultdict(list)
    for fall in sorted(falls, key=lambda fall: (fall.label is None, fall.after - fall.before)):
        by_label[fall.label or "overall"].append(fall)
    for label, changes in by_label.items():
        name, *others = (_FIGURE_NAMES.get(change.figure, change.figure) for change in changes)
        before, after = (share(one) if isinstance(one, float) else one for one in (changes[0].before, changes[0].after))
        also = f" Also down: {listed(others)}." if others else ""
        yield f"The {label} {name} fell from {before} to {after}.{also}"
