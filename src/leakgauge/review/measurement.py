"""The run's estimate from the passages of the sample that were read, for `metrics.json`, the report and the history."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from leakgauge.measure.figures.estimate import Estimate, PartEstimate
from leakgauge.measure.figures.masking import Masking
from leakgauge.measure.gates import check_bound
from leakgauge.measure.history import load_run, save_run
from leakgauge.measure.metrics import RankedMetrics, RunMetrics
from leakgauge.model.labels import OTHER, is_direct
from leakgauge.model.metrics import Gates, Provenance
from leakgauge.report.page import write_ranking, write_report
from leakgauge.report.ranking import rank_outputs
from leakgauge.review.decisions import Decision, Mark
from leakgauge.review.folder import ReviewedRun, read_metrics, read_run
from leakgauge.review.harmless import reviewed_masking
from leakgauge.review.interval import METHOD, count_leaks, draws_to_narrow
from leakgauge.storage.run_folder import write_metrics
from leakgauge.text.wording import counted, percent, percent_range

MIN_HIDDEN = "min_hidden"
_REVIEWED_GATES = (MIN_HIDDEN, "min_precision")
# The sample counts leaks. The hidden identifiers beside them are counted by the judge, or else by the masks. On gold
# corpora, up to half of the masks hide no identifier, or only a part of one, and some hide several.
_RANGE_OF_JUDGES_COUNT, _RANGE_OF_MASK_COUNT = (0.85, 1.3), (0.5, 1.2)


class Leaks(NamedTuple):
    estimate: float
    low: int
    high: int

    def at_least(self, known: int) -> "Leaks":
        return Leaks(max(self.estimate, known), max(self.low, known), max(self.high, known))


class Hidden(NamedTuple):
    estimate: float
    low: float
    high: float

    @classmethod
    def around(cls, count: float, ends: tuple[float, float]) -> "Hidden":
        """Each mask may or may not hide an identifier, which adds up to the count's root at 95%."""
        below, above = (math.hypot(count * (end - 1), math.sqrt(count)) for end in ends)
        return cls(count, max(count - below, 0), count + above)

    def or_by_masks(self, masks: int) -> "Hidden":
        other = Hidden.around(masks, _RANGE_OF_MASK_COUNT)
        return Hidden(self.estimate, min(self.low, other.low), max(self.high, other.high))

    def times(self, factor: float) -> "Hidden":
        return Hidden(*(figure * factor for figure in self))


class GateOutlook(NamedTuple):
    limit: float
    passed: bool | None
    """None while the interval reaches both sides of the limit."""
    more_passages: int = 0


class Measurement:
    def __init__(self, run: ReviewedRun) -> None:
        self._run, decided = run, run.log.decided("measure")
        drawn = list(run.log.sample)
        while drawn and drawn[-1] not in decided:  # where the reading stopped
            drawn.pop()
        self._weights = run.index.weights[drawn]
        self._decisions = [decided.get(passage) for passage in drawn]
        self._read: list[Decision] = [one for one in self._decisions if one]
        self.read, self.skipped = len(self._read), len(drawn) - len(self._read)
        summary = run.index.summary
        self._own, self._masks = summary.estimate, summary.direct_masks + summary.indirect_masks
        counted = None if self._own.basis == "review" else self._own.hidden_identifiers
        self._counts_masks = counted is None
        count, ends = (self._masks, _RANGE_OF_MASK_COUNT) if counted is None else (counted, _RANGE_OF_JUDGES_COUNT)
        self._hidden = Hidden.around(count, ends)
        if self._own.reason:  # the judge missed records, or met unfamiliar text
            self._hidden = self._hidden.or_by_masks(self._masks)

    def estimate(self, *, with_parts: bool = True) -> Estimate | None:
        """None until a passage is read, and where the strategy hides nothing."""
        if not self.read or self._run.reveals_values:
            return None
        summary, log, hidden, masks = self._run.index.summary, self._run.log, self._hidden, self._masks
        sampled, parts = self._count(lambda _: True), {}
        leaks = sampled.at_least(self._own.known_leaks)
        are_labelled = all(mark.label != OTHER for one in self._read for mark in one.leaks)
        if with_parts and masks and are_labelled and leaks.estimate == sampled.estimate:
            direct = self._count(lambda mark: is_direct(mark.label), leaks.high)
            indirect = self._count(lambda mark: not is_direct(mark.label), leaks.high)
            # The judge's count is of both kinds together, so only the masks bound that of one kind.
            for kind, its_masks, its_leaks in (
                ("direct", summary.direct_masks, direct),
                ("indirect", summary.indirect_masks, indirect),
            ):
                parts[kind] = _share(hidden.times(its_masks / masks).or_by_masks(its_masks), its_leaks)
        whole = _share(hidden, leaks)
        return Estimate(
            **dict(whole),
            **parts,
            leaks_interval=[leaks.low, leaks.high],
            basis="review",
            reason=self._reason(whole),
            hidden_identifiers=round(hidden.estimate),
            known_leaks=max(sum(len(one.leaks) for one in self._read if one not in log.applied), self._own.known_leaks),
            left_by_policy=self._own.left_by_policy,
            method=METHOD,
            sample_size=self.read,
            passages=len(self._run.index),
            corrected_records=log.corrected_records,
        )

    def outlook(self, estimate: Estimate | None) -> GateOutlook | None:
        """None without the gate, or without figures."""
        limit = next((one.limit for one in self._run.metrics.gates.verdicts if one.gate == MIN_HIDDEN), None)
        if limit is None or not (estimate and estimate.interval and estimate.leaks_interval):
            return None
        (low, high), (fewest, most) = estimate.interval, estimate.leaks_interval
        if low >= limit or high < limit or fewest == most:
            return GateOutlook(limit, low >= limit)
        leaks, allowed = estimate.leaks or 0, self._hidden.times((1 - limit) / limit)
        to_pass, to_fail = allowed.low - leaks, leaks - allowed.high
        room, reach = (to_pass, most - leaks) if to_pass > 0 else (to_fail, leaks - fewest)
        population, drawn = self._run.index.population, len(self._decisions)
        more = population.size - drawn
        if room > 0:
            # While no leak turns up, the upper end falls with the number of draws, and not with its root.
            more = min(more, draws_to_narrow(population, drawn, (reach / room) ** (2 if fewest else 1)))
        return GateOutlook(limit, None, more + self.skipped)

    def _count(self, counts: Callable[[Mark], bool], at_most: float = math.inf) -> Leaks:
        leaks = np.array([sum(map(counts, one.leaks)) if one else np.nan for one in self._decisions], dtype=float)
        population = self._run.index.population
        estimate, low, high = map(float, count_leaks(population, self._weights, leaks))
        if self.skipped and (unbroken := self._decisions.index(None)):
            # The interval holds at every size of the sample, so also at that before the first skip.
            at_most = min(at_most, float(count_leaks(population, self._weights[:unbroken], leaks[:unbroken]).high))
        high = max(min(high, at_most), estimate)
        return Leaks(estimate, math.floor(low + 1e-6), math.ceil(high - 1e-6))

    def _reason(self, whole: PartEstimate) -> str | None:
        if whole.hidden is None:
            return "nothing counts the hidden identifiers, so the leaks make no share"
        if self.skipped:
            return f"{self.skipped:,} of the drawn passages went unread, and may leak"
        if self._counts_masks:
            return "the masks stand in for the hidden identifiers, and not every mask hides one"
        if self._own.reason:
            return "the judge's count of the hidden identifiers is uncertain in this run"
        return None


def _share(hidden: Hidden, leaks: Leaks) -> PartEstimate:
    if hidden.estimate < 1:
        return PartEstimate(leaks=round(leaks.estimate))
    return PartEstimate(
        hidden=hidden.estimate / (hidden.estimate + leaks.estimate),
        interval=[hidden.low / (hidden.low + leaks.high) if leaks.high else 1, hidden.high / (hidden.high + leaks.low)],
        leaks=round(leaks.estimate),
    )


def publish_measurement(run: ReviewedRun) -> str:
    """Returns what became of it, in a sentence or two."""
    with run.locked():
        own, measured, metrics = run.index.summary.estimate, Measurement(run).estimate(), read_run(run.folder)
        records = metrics.records
        has_full_gold = own.basis == "gold" and records.labelled >= records.total - records.failed
        has_full_gold = has_full_gold and not _shows_more_leaks(measured, own)
        estimate = own if has_full_gold or measured is None else measured
        masking, precision = reviewed_masking(run), metrics.masking.precision
        if (estimate, masking) != (metrics.estimate, metrics.masking):
            metrics = _with_figures(metrics, estimate, masking)
            _publish(run.folder, metrics)
            if run.ranking_folder:
                _rank_again(run.ranking_folder)
        run.metrics = metrics
    needed = f" The share of the masking that was needed is now {percent(masking.precision or 0)}."
    needed *= masking.precision != precision
    if measured is None:
        why = "the strategy hides nothing" if run.reveals_values else "no passage of a sample was read"
        return f"There is no measurement, because {why}.{needed}"
    fate = "Every record has gold, so the run keeps that figure." if has_full_gold else "It is in the report now."
    return f"{_describe(measured)} {fate}{needed}"


def _shows_more_leaks(measured: Estimate | None, own: Estimate) -> bool:
    """The gold may lack a kind of value that the reviewer marked."""
    return bool(measured and measured.leaks_interval and measured.leaks_interval[0] > (own.leaks or 0))


def _with_figures(metrics: RunMetrics, estimate: Estimate, masking: Masking) -> RunMetrics:
    """The other gates rest on figures that a review leaves as they are."""
    outdated = metrics.figure_warnings
    metrics = metrics.model_copy(update={"estimate": estimate, "masking": masking})
    warnings = [one for one in metrics.warnings if one not in outdated or one in metrics.figure_warnings]
    warnings += [one for one in metrics.figure_warnings if one not in outdated]
    verdicts = (
        check_bound(one.gate, one.limit, metrics) if one.gate in _REVIEWED_GATES and one.limit is not None else one
        for one in metrics.gates.verdicts
    )
    return metrics.model_copy(update={"warnings": warnings, "gates": Gates.from_verdicts(verdicts)})


def _publish(folder: Path, metrics: RunMetrics) -> None:
    """`metrics.json` comes last, so that the next command does the rest again after a crash."""
    counts = load_run(folder).counts
    save_run(metrics, counts, folder=folder)
    save_run(metrics, counts)
    write_report(folder, metrics)
    write_metrics(folder, metrics)


def _rank_again(folder: Path) -> None:
    if isinstance(ranked := read_metrics(folder), RankedMetrics):
        outputs = {name: read_run(folder / name) for name in ranked.outputs}
        ranked = rank_outputs(Provenance.model_validate(ranked.to_dict()), outputs)
        write_ranking(folder, ranked)
        write_metrics(folder, ranked)


def _describe(estimate: Estimate) -> str:
    fewest, most = estimate.leaks_interval or (0, 0)
    leaks = counted(estimate.leaks or 0, "leak")
    figure = leaks if fewest == most else f"about {leaks} ({fewest:,} to {most:,})"
    share = f", so {percent_range(estimate.interval)} is hidden" if estimate.interval else ""
    sample = f"{estimate.sample_size:,} of {counted(estimate.passages or 0, 'passage')}"
    return f"Measured on {sample}: {figure} in the run{share}."
