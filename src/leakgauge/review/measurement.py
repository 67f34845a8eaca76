"""What the passages of the sample that were read say about the run, and how many more its gate needs."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from leakgauge.measure.figures.estimate import Estimate, PartEstimate
from leakgauge.measure.figures.review import Sample
from leakgauge.model.labels import OTHER, is_direct
from leakgauge.review.decisions import Decision, Mark
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.forecast import size_to_settle
from leakgauge.review.found import estimate_without_sample, found_leaks
from leakgauge.review.interval import count_leaks
from leakgauge.review.share import Hidden, Leaks, judges_count
from leakgauge.text.normalization import fold

MIN_HIDDEN = "min_hidden"
PLANNED = "weighted random sample of passages, of a size fixed beforehand, with a 95% gamma interval"
AT_WILL = "weighted random sample of passages, with a 95% betting confidence sequence"
_FEWEST, _USUAL, _MOST_AT_ONCE = 20, 50, 150
"""Passages."""


class GateOutlook(NamedTuple):
    limit: float
    passed: bool | None
    """None until the sample says enough, and while its interval reaches both sides of the limit."""
    passages_needed: int | None = None
    """About how large a sample would settle an open gate. None if the run is too close to the limit for any."""


class Measurement:
    """Its figures are those of the last planned size that the reading reached, or else of all that was read."""

    def __init__(self, run: ReviewedRun) -> None:
        self._run, decided = run, run.log.decided("measure")
        drawn = list(run.log.sample)
        while drawn and drawn[-1] not in decided and drawn[-1] not in run.log.skipped:  # where the reading stopped
            drawn.pop()
        self.drawn, self._all_read = len(drawn), [decided[passage] for passage in drawn if passage in decided]
        self.read, self.skipped = len(self._all_read), len(drawn) - len(self._all_read)
        self.planned = min((size for size in run.log.planned_sizes if size > len(drawn)), default=None)
        """The size that the reading is heading for."""
        reached = sorted(size for size in run.log.planned_sizes if size <= len(drawn))
        self._look = len(reached)
        if self._look and len(drawn) < len(run.index):
            del drawn[reached[-1] :]
        self._weights = run.index.weights[drawn]
        self._decisions = [decided.get(passage) for passage in drawn]
        self._read = [one for one in self._decisions if one]
        self._own = run.index.summary.estimate
        self.found = found_leaks(run)
        self.without_sample = estimate_without_sample(run, self.found)

    @property
    def says_enough(self) -> bool:
        """Whether its figures are worth more than the models' guess."""
        enough = _FEWEST if self._look or not self.planned else max(min(self.planned, _USUAL), _FEWEST)
        return len(self._read) >= min(enough, len(self._run.index)) > 0

    @property
    def refutes_own_estimate(self) -> bool:
        """Both are taken before any correction, or applying one would bring a refuted estimate back."""
        own = self._own
        if not (self._read and own.leaks_interval):
            return False
        sampled, most = self._count(lambda _: True), max(own.leaks_interval[1], len(self.found))
        is_each_outside_the_other = sampled.estimate > most and sampled.low > (own.leaks or 0)
        return sampled.low > most or (self.says_enough and is_each_outside_the_other)

    @property
    def is_whole_run(self) -> bool:
        return self.read == len(self._run.index)

    def weighted_decisions(self) -> list[tuple[Decision, float]]:
        """Each with the number of passages that it speaks for."""
        if not self._read:
            return []
        read = np.array([one is not None for one in self._decisions], dtype=float)
        stands_for = self._run.index.population.stands_for(self._weights, read).tolist()
        return [(one, 1 + others) for one, others in zip(self._decisions, stands_for, strict=True) if one]

    def estimate(self, *, with_parts: bool = True) -> Estimate | None:
        """None until a passage is read, and where the strategy hides nothing."""
        if not self._read or self._run.reveals_values:
            return None
        summary, own = self._run.index.summary, self.without_sample
        hidden = Hidden.of_run(summary, is_planned=bool(self._look))
        masks = summary.direct_masks + summary.indirect_masks
        sampled, parts = self._count(lambda _: True), {}
        in_file = self._in_the_file(sampled, lambda _: True)
        leaks = in_file.at_least(own.known_leaks)
        if with_parts and masks and leaks.estimate == in_file.estimate:
            # A mark of `other` counts as indirect, but it may be a direct identifier.
            direct = self._count(lambda mark: is_direct(mark.label), sampled.high)
            unsure = self._count(lambda mark: is_direct(mark.label) or mark.label == OTHER, sampled.high)
            direct = self._in_the_file(direct._replace(high=max(direct.high, unsure.high)), is_direct)
            indirect = self._count(lambda mark: not is_direct(mark.label), sampled.high)
            indirect = self._in_the_file(indirect, lambda label: not is_direct(label))
            parts["direct"] = hidden.part(summary.direct_masks, masks).share(direct)
            parts["indirect"] = hidden.part(summary.indirect_masks, masks).share(indirect)
        whole = hidden.share(leaks)
        return Estimate(
            **dict(whole),
            **parts,
            leaks_interval=[int(leaks.low), int(leaks.high)],
            basis="review",
            reason=self._reason(whole),
            hidden_identifiers=round(hidden.estimate),
            known_leaks=own.known_leaks,
            left_by_policy=self._own.left_by_policy,
            method=PLANNED if self._look else AT_WILL,
            sample_size=len(self._read),
            passages=len(self._run.index),
            corrected_records=own.corrected_records,
        )

    def outlook(self, estimate: Estimate | None) -> GateOutlook | None:
        """None without the gate. Until the sample says enough, the forecast rests on the run's own estimate."""
        limit = next((one.limit for one in self._run.metrics.gates.verdicts if one.gate == MIN_HIDDEN), None)
        if limit is None or self._run.reveals_values:
            return None
        measured = estimate if self.says_enough else None
        if measured and measured.interval and not measured.interval[0] < limit <= measured.interval[1]:
            return GateOutlook(limit, measured.interval[0] >= limit)
        leaks, passages = (measured or self.without_sample).leaks, len(self._run.index)
        if leaks is None or self.is_whole_run:
            return GateOutlook(limit, None)
        hidden = Hidden.of_run(self._run.index.summary, is_planned=True)
        sizes = range(self._smallest_next, passages + 1)
        return GateOutlook(limit, None, size_to_settle(limit, leaks, hidden, sizes, self._look + 1))

    def next_size(self) -> int:
        """The size to plan for when the reader names none: what the gate needs, up to what one sitting holds."""
        outlook = self.outlook(self.estimate(with_parts=False))
        needed = min((outlook and outlook.passages_needed) or 0, self.drawn + _MOST_AT_ONCE)
        return max(needed, self._smallest_next)

    def sample(self, estimate: Estimate | None) -> Sample:
        outlook = self.outlook(estimate)
        return Sample(
            passages=len(self._run.index),
            read=self.read,
            skipped=self.skipped,
            planned=self.planned,
            passages_needed=outlook.passages_needed if outlook else None,
            **(estimate.model_dump(include={"hidden", "interval", "leaks", "leaks_interval"}) if estimate else {}),
        )

    @property
    def _smallest_next(self) -> int:
        """A further look costs some certainty, so it has to bring many more passages."""
        return min(self.drawn + max(_USUAL, self.drawn // 2), len(self._run.index))

    def _count(self, counts: Callable[[Mark], bool], at_most: float = math.inf) -> Leaks:
        leaks = np.array([sum(map(counts, one.leaks)) if one else np.nan for one in self._decisions], dtype=float)
        population = self._run.index.population
        estimate, low, high = map(float, count_leaks(population, self._weights, leaks, self._look))
        if not self._look and self.skipped and (unbroken := self._decisions.index(None)):
            # This interval holds at every size of the sample, so also at that before the first skip.
            at_most = min(at_most, float(count_leaks(population, self._weights[:unbroken], leaks[:unbroken]).high))
        high = max(min(high, at_most), estimate)
        return Leaks(estimate, math.floor(low + 1e-6), math.ceil(high - 1e-6))

    def _in_the_file(self, sampled: Leaks, counts: Callable[[str], bool]) -> Leaks:
        """The sample is of the run's own output. What was corrected comes off, and the doubt about the rest stays."""
        found, corrected = [one for one in self.found if counts(one.mark.label)], self._run.corrected
        if not (corrected and corrected.recount):
            return sampled.at_least(len(found))
        # Not every other mention of a marked value need be a leak, so no more come off than its marks stood for.
        weights = {one.passage: weight for one, weight in self.weighted_decisions()}
        marked, stood_for = Counter[str](), defaultdict[str, float](float)
        for passage, mark, _ in (one for one in found if one.is_corrected):
            marked[fold(mark.value)] += 1
            stood_for[fold(mark.value)] += weights.get(passage, 1)
        places = {value: max(corrected.masked.get(value, 0), count) for value, count in marked.items()}
        left = max(sampled.estimate - sum(min(places[value], stood_for[value]) for value in places), 0)
        left += sum(map(counts, corrected.recount.exposed))
        high = math.ceil(left + sampled.high - sampled.estimate - 1e-6)
        return Leaks(left, max(sampled.low - sum(places.values()), 0), high).at_least(len(found) - marked.total())

    def _reason(self, whole: PartEstimate) -> str | None:
        if whole.hidden is None:
            return "nothing counts the hidden identifiers, so the leaks make no share"
        if unread := len(self._decisions) - len(self._read):
            return f"{unread:,} of the drawn passages went unread, and may leak"
        if judges_count(self._run.index.summary) is None:
            return "the masks stand in for the hidden identifiers, and not every mask hides one"
        if self._own.reason:
            return "the judge's count of the hidden identifiers is uncertain in this run"
        return None
