"""The gate that compares a run with earlier ones: the last baseline, and the series' best."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leakgauge.errors import InputError, SettingsError
from leakgauge.measure.figures.intervals import Beta
from leakgauge.measure.figures.table import WATCHED, Figures
from leakgauge.measure.history import StoredRun, compare, list_runs, load_run
from leakgauge.measure.history.comparison import SMALLEST_FALL, UNCHANGED, UPGRADE, Change, Comparison
from leakgauge.measure.history.digests import digest_input, digest_sample
from leakgauge.measure.history.significance import ERROR_RATE
from leakgauge.measure.metrics import RunMetrics
from leakgauge.measure.settings import GateSettings
from leakgauge.model.metrics import GateVerdict
from leakgauge.sample import SAMPLE
from leakgauge.text.wording import listed, rows_named, share

LAST = "last"
_NEW_BASELINE = "The next run like this one is compared with it, unless another gate failed."
_PIN_AGAIN = "To compare from now on, give this run as the baseline."
_ACCEPT = "To accept the decline, run the job once without a baseline."
REGRESSION = "regression"
# Against a much smaller run hardly any fall is significant, so passing says little and so would the next comparison.
_SMALLEST_SHARE_OF_EVIDENCE = 0.5

logger = logging.getLogger(__name__)


def check_baseline(settings: GateSettings) -> None:
    """Refuse a pinned baseline that cannot be loaded, before the run does any work."""
    if settings.baseline not in (None, LAST):
        try:
            load_run(str(settings.baseline))
        except InputError as error:
            raise SettingsError(f"The baseline cannot be used. {error}") from None


def check_regression(baseline: str, run: StoredRun) -> GateVerdict:
    if not has_figures(run.metrics):
        return _without_comparison(False, "The run has neither a verified coverage nor marked identifiers to compare.")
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
        name, *others = (WATCHED[one.figure].title if one.figure in WATCHED else one.figure for one in changes)
        before, after = (share(one) if isinstance(one, float) else one for one in (changes[0].before, changes[0].after))
        also = f" Also down: {listed(others)}." if others else ""
        yield f"The {label} {name} fell from {before} to {after}.{also}"


def has_figures(metrics: Figures) -> bool:
    has_gold = (metrics.scores and metrics.scores.gold_spans) or (
        metrics.known_values and metrics.known_values.mentions
    )
    return metrics.verified_coverage is not None or bool(has_gold)


def other_runs(run: RunMetrics) -> list[RunMetrics]:
    """Of its series, oldest first. The bundled sample and real data are kept apart, even under one series' name."""
    texts, paths = digest_sample(), {digest_input(SAMPLE, columns) for columns in ([], ["text"])}

    def is_on_sample(one: RunMetrics) -> bool:
        return one.hashes.originals == texts or one.hashes.input in paths  # an entry may record only the path

    def belongs(other: RunMetrics) -> bool:
        """A user's file stays one input, even if it began as a copy of the sample."""
        return other.hashes.input == run.hashes.input or is_on_sample(other) == is_on_sample(run)

    return [other for other in list_runs(run.run.series) if other.run.id != run.run.id and belongs(other)]


def find_baselines(run: RunMetrics) -> tuple[StoredRun, list[RunMetrics]] | None:
    """The last baseline, and all that the series has had since a fall was last accepted, oldest first.

    Only a series' regular job moves it.
    """
    earlier = [metrics for metrics in other_runs(run) if not metrics.gates.failed and has_figures(metrics)]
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


class _Share(NamedTuple):
    share: float
    values: int

    @property
    def assured(self) -> float:
        """A small run is easily flawless, and proves little."""
        return Beta(self.share * self.values, (1 - self.share) * self.values + 1).low_end()


def distinct_runs(runs: Sequence[RunMetrics]) -> list[RunMetrics]:
    """Of runs with the same figures, the latest stands for all. The order stays."""
    latest = {frozenset(_shares(run).items()): place for place, run in enumerate(runs)}
    return [runs[place] for place in sorted(latest.values())]


def best_runs(earlier: Sequence[RunMetrics], run: RunMetrics) -> list[RunMetrics]:
    """Those that show a slow decline: for each figure, the one that did best, if it was better than `run`."""
    shares = [_shares(one) for one in earlier]
    best = set()
    for name, now in _shares(run).items():
        better = [
            (one[name].assured, place)
            for place, one in enumerate(shares)
            if name in one and round(one[name].share - now.share, 9) >= SMALLEST_FALL
        ]
        if better:
            best.add(max(better)[1])
    return [earlier[place] for place in sorted(best)]


def _shares(run: Figures) -> dict[tuple[str, str | None], _Share]:
    """Each share that runs are compared by, overall and by label."""
    return {
        (watched.name, label): _Share(share, values)
        for figure, value in run.measured()
        for watched in figure.watched
        for label, (share, values) in watched.shares(value).items()
        if share is not None and values
    }
