"""Compare two runs, label by label."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from leakgauge.formats.gold.labels import is_numbered
from leakgauge.measure.figures.figure import by_label
from leakgauge.measure.figures.table import WATCHED, Figures
from leakgauge.measure.history import significance
from leakgauge.measure.history.significance import ERROR_RATE, pooled_share
from leakgauge.measure.history.store import StoredRun, load_run
from leakgauge.measure.metrics import RunMetrics
from leakgauge.model.metrics import Interval, MetricsModel

SMALLEST_FALL = 0.01
UNCHANGED = "unchanged_records"
UPGRADE = "an upgrade of leakgauge changed the embedded judge"
# One borderline detection can come and go with the rounding of a model's arithmetic.
_FEWEST_RECORDS_OF_A_LOST_LABEL = 2

_Samples = dict[tuple[str, str | None], pd.DataFrame]


class Change(MetricsModel):
    figure: str
    label: str | None
    """None for an overall figure."""
    before: int | float
    after: int | float
    interval: Interval | None
    p_value: float | None
    regressed: bool


class Comparison(MetricsModel):
    baseline: str
    run: str
    paired: bool
    declined: str | None
    """Why the runs were not compared."""
    regressed: bool | None
    changes: list[Change]
    across_upgrade: bool = False
    """An upgrade changed the embedded judge, so coverage is left out."""

    @property
    def regressions(self) -> list[Change]:
        return [change for change in self.changes if change.regressed]


def compare(a: StoredRun | str | Path, b: StoredRun | str | Path, error_rate: float = ERROR_RATE) -> Comparison:
    """How run `b` differs from its baseline `a`. `error_rate` is the chance of a false alarm that is allowed."""
    before, after = (run if isinstance(run, StoredRun) else load_run(run) for run in (a, b))
    old, new = before.metrics.hashes, after.metrics.hashes
    same_originals = old.originals is not None and old.originals == new.originals
    paired = same_originals or (old.data is not None and old.data == new.data)
    if same_originals:
        before, after = _keyed_by_original(before), _keyed_by_original(after)
    across_upgrade = _differ_by_upgrade(before.metrics, after.metrics)
    declined = None if across_upgrade else old.why_incomparable(new)
    changes = [] if declined else _changes(before, after, paired, error_rate, with_coverage=not across_upgrade)
    if not declined and not changes:
        declined = "the runs have no figure in common"
        declined = f"{UPGRADE}, and without gold {declined}" if across_upgrade else declined
    return Comparison(
        baseline=before.id,
        run=after.id,
        paired=paired,
        declined=declined,
        regressed=None if declined else any(change.regressed for change in changes),
        changes=changes,
        across_upgrade=across_upgrade,
    )


def _keyed_by_original(run: StoredRun) -> StoredRun:
    ranks = run.counts["originals"].set_index("key")["rank"].astype("int64")
    counts = {name: one.assign(key=one["key"].map(ranks)) if "key" in one else one for name, one in run.counts.items()}
    return StoredRun(run.metrics, counts)


def _differ_by_upgrade(one: RunMetrics, other: RunMetrics) -> bool:
    """Whether the judges differ with the release, and not by the user's choice. Gold and detections still compare."""
    judges, other_judges = (
        ["embedded" if judge.startswith("embedded ") else judge for judge in run.setup.judges] for run in (one, other)
    )
    return (
        one.run.version != other.run.version
        and one.hashes.judge != other.hashes.judge
        and "embedded" in judges
        and (judges, one.setup.matching, one.hashes.scope) == (other_judges, other.setup.matching, other.hashes.scope)
    )


def _changes(
    before: StoredRun, after: StoredRun, paired: bool, error_rate: float, *, with_coverage: bool
) -> list[Change]:
    old, new = _samples(before, after if paired else before), _samples(after, before if paired else after)
    remapped = _remapped_labels(before.metrics, after.metrics)
    basis = before.metrics.masking.basis  # None where there is no precision, though its counts may be there
    shared = [
        (figure, label)
        for figure, label in old
        if (figure, label) in new
        and not (figure == "recall" and label in remapped)
        and (WATCHED[figure].frame != "masks" or (basis and basis == after.metrics.masking.basis))
        and (paired or not is_numbered(label or ""))  # in another input, the number stands for another label
        and (with_coverage or not WATCHED[figure].needs_judge)
    ]
    test = significance.paired if paired else significance.unpaired
    tests = [test(old[name], new[name]) for name in shared]
    significant = significance.significant(tests, error_rate)
    changes = []
    for index, (figure, label) in enumerate(shared):
        old_share, new_share = pooled_share(old[figure, label]), pooled_share(new[figure, label])
        changes.append(
            Change(
                figure=figure,
                label=label,
                before=old_share,
                after=new_share,
                interval=list(tests[index].interval),
                p_value=tests[index].p_value,
                regressed=tests[index] in significant and round(old_share - new_share, 9) >= SMALLEST_FALL,
            )
        )
    if with_coverage:
        changes += _unchanged_records(before, after, paired)
    return changes + list(_lost_labels(before, after)) if paired else changes


def _unchanged_records(before: StoredRun, after: StoredRun, paired: bool) -> Iterator[Change]:
    """An audited tool that starts to hand records back as it got them has regressed, however the shares look."""
    if after.metrics.run.flow != "audit" or before.metrics.unchanged is None or after.counts["unchanged"].empty:
        return
    old, new = (set(run.counts["unchanged"]["key"]) for run in (before, after))
    old_checked, new_checked = (
        set(run.counts["records"].query("failed == 0 and judged + labelled > 0")["key"]) for run in (before, after)
    )
    if paired:
        rose = significance.is_rise(len((new - old) & old_checked), len((old - new) & new_checked), 0.5)
    else:
        rose = significance.is_rise(len(new), len(old), len(new_checked) / (len(old_checked) + len(new_checked) or 1))
    yield Change(
        figure=UNCHANGED, label=None, before=len(old), after=len(new), interval=None, p_value=None, regressed=rose
    )


def _samples(run: StoredRun, other_run: StoredRun) -> _Samples:
    """Each defined share's counts by record. The judge's take only the records that `other_run` judged too."""
    judged = other_run.counts["records"].query("judged == 1")["key"]
    samples: _Samples = {}
    for name, watched in WATCHED.items():
        labels = by_label(run.counts[watched.frame_by_label]) if watched.frame_by_label else {}
        for label, rows in [(None, run.counts[watched.frame]), *labels.items()]:
            seen = rows[rows["key"].isin(judged)] if watched.needs_judge else rows
            counts = pd.DataFrame({"part": seen[watched.part], "whole": seen[list(watched.whole)].sum(axis=1)})
            samples[name, label] = counts.groupby(seen["key"]).sum().query("whole > 0")
    return {name: sample for name, sample in samples.items() if not sample.empty}


def _remapped_labels(before: Figures, after: Figures) -> set[str]:
    """Scored labels that stand for different gold in the two runs. `hidden` still compares their spans."""
    if not (before.scores and after.scores):
        return set()
    old, new = before.scores.mapping.gold, after.scores.mapping.gold
    return {label for name in old.keys() & new.keys() if old[name] != new[name] for label in (old[name], new[name])}


def _lost_labels(before: StoredRun, after: StoredRun) -> Iterator[Change]:
    """On the same data, a label that is no longer detected at all has regressed, even if the judge misses it."""
    old, new = (by_label(run.counts["labels"].query("detected > 0")) for run in (before, after))
    for label, rows in old.items():
        if label not in new and len(rows) >= _FEWEST_RECORDS_OF_A_LOST_LABEL:
            detected = int(rows["detected"].sum())
            yield Change(
                figure="detections", label=label, before=detected, after=0, interval=None, p_value=None, regressed=True
            )
