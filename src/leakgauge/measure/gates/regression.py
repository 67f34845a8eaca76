"""The gate that compares a run with an earlier one."""

from collections import defaultdict
from collections.abc import Iterator

from leakgauge.errors import InputError, SettingsError
from leakgauge.measure.gates.baseline import REGRESSION, find_baselines, has_figures, load_or_warn
from leakgauge.measure.gates.best import best_runs, distinct_runs
from leakgauge.measure.history import StoredRun, compare, load_run
from leakgauge.measure.history.comparison import UNCHANGED, UPGRADE
from leakgauge.measure.history.significance import ERROR_RATE
from leakgauge.measure.settings import GateSettings
from leakgauge.model.metrics.gates import GateVerdict
from leakgauge.model.metrics.history import Change, Comparison
from leakgauge.model.metrics.run import RunMetrics
from leakgauge.text.wording import listed, rows_named, share

LAST = "last"
_NEW_BASELINE = "The next run like this one is compared with it, unless another gate failed."
_PIN_AGAIN = "To compare from now on, give this run as the baseline."
_ACCEPT = "To accept the decline, run the job once without a baseline."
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
        found = find_baselines(run.metrics) if baseline == LAST else (load_run(baseline), [])
    except InputError as error:
        return _without_comparison(False, f"The baseline cannot be used. {error}")
    if found is None:
        return _without_comparison(None, "Not compared: the series has no earlier passing run.")
    before, older = found[0], distinct_runs(found[1])[:-1]
    if before.metrics.verified_coverage is not None and run.metrics.verified_coverage is None:
        return _without_comparison(False, f"Verified coverage is undefined, unlike in run {before.id}.")

    against_last, against_best = split_error_rate(len(older))
    comparison = compare(before, run, against_last)
    if comparison.declined:
        # With `last`, failing would block every run after a deliberate change. A pinned baseline can be updated.
        passed, remedy = (None, _NEW_BASELINE) if baseline == LAST else (False, _PIN_AGAIN)
        return _without_comparison(passed, f"Not compared with run {before.id}: {comparison.declined}. {remedy}")
    if comparison.regressed:
        return _verdict(comparison, f"Worse than {_name(comparison)}.", run.metrics)
    if decline := _find_decline(older, run, against_best):
        return _verdict(decline, f"Worse than the series' best, {_name(decline)}. {_ACCEPT}", run.metrics)
    best = ", or than in the series' best" if older else ""
    return _verdict(comparison, f"No label is worse than in {_name(comparison)}{best}.", run.metrics)


def split_error_rate(older_runs: int) -> tuple[float, float]:
    """For the last run and for the best. That one was also lucky, so it is tested as if each older run were."""
    return (ERROR_RATE / 3, ERROR_RATE * 2 / 3 / older_runs) if older_runs else (ERROR_RATE, 0)


def _find_decline(older: list[RunMetrics], run: StoredRun, error_rate: float) -> Comparison | None:
    for best in filter(None, map(load_or_warn, best_runs(older, run.metrics))):
        comparison = compare(best, run, error_rate)
        tested = [change for change in comparison.changes if change.figure != UNCHANGED]  # that test has one level
        if any(change.regressed for change in tested):
            return comparison.model_copy(update={"changes": tested})
    return None


def _name(comparison: Comparison) -> str:
    return f"run {comparison.baseline} ({'the same' if comparison.paired else 'other'} data)"


def _verdict(comparison: Comparison, detail: str, run: RunMetrics) -> GateVerdict:
    falls = comparison.regressions
    if comparison.across_upgrade:
        detail += f" Coverage was left out, because {UPGRADE}."
    lines = [detail, *_describe_falls([fall for fall in falls if fall.figure != UNCHANGED])]
    for rise in falls:
        if rise.figure == UNCHANGED and run.unchanged:
            rows = rows_named(run.unchanged.rows)
            lines.append(f"The records that came back unchanged rose from {rise.before} to {rise.after}: {rows}.")
    return GateVerdict(gate=REGRESSION, passed=not falls, figure=len(falls), limit=0, detail="\n".join(lines))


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
