"""From a count of leaks to the share that is hidden. The sample counts only the leaks."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from leakgauge.measure.figures.estimate import PartEstimate
from leakgauge.review.index import IndexSummary

# The hidden identifiers are counted by the judge, or else by the masks. On gold corpora, up to half of the masks hide
# no identifier, or only a part of one, and some hide several.
_RANGE_OF_JUDGES_COUNT, _RANGE_OF_MASK_COUNT = (0.65, 1.2), (0.5, 1.2)
_RANGE_AT_ANY_SIZE = (0.85, 1.3)
"""The judge's, for a reading that stops at will. It is narrower, since both errors are then taken at their worst."""


class Leaks(NamedTuple):
    estimate: float
    low: float
    high: float

    def at_least(self, known: int) -> "Leaks":
        return Leaks(*(max(figure, known) for figure in self))


@dataclass(frozen=True)
class Hidden:
    """The number of identifiers that are hidden."""

    estimate: float
    low: float
    high: float
    is_planned: bool

    @classmethod
    def of_run(cls, summary: IndexSummary, *, is_planned: bool) -> "Hidden":
        count, masks = judges_count(summary), summary.direct_masks + summary.indirect_masks
        if count is None:
            return cls._around(masks, _RANGE_OF_MASK_COUNT, is_planned)
        hidden = cls._around(count, _RANGE_OF_JUDGES_COUNT if is_planned else _RANGE_AT_ANY_SIZE, is_planned)
        # With a reason, the judge missed records or met unfamiliar text.
        return hidden._or_by_masks(masks) if summary.estimate.reason else hidden

    def part(self, its_masks: int, all_masks: int) -> "Hidden":
        """The judge's count is of all kinds together, so only the masks bound that of one kind."""
        figures = (figure * (its_masks / all_masks) for figure in (self.estimate, self.low, self.high))
        estimate, low, high = figures
        return Hidden(estimate, low, high, self.is_planned)._or_by_masks(its_masks)

    def share(self, leaks: Leaks) -> PartEstimate:
        if self.estimate < 1:
            return PartEstimate(leaks=round(leaks.estimate))
        hidden = _share(self.estimate, leaks.estimate)
        if self.is_planned:  # the two counts err independently
            below = math.hypot(hidden - _share(self.estimate, leaks.high), hidden - _share(self.low, leaks.estimate))
            above = math.hypot(hidden - _share(self.estimate, leaks.low), hidden - _share(self.high, leaks.estimate))
            interval = [max(hidden - below, 0), min(hidden + above, _share(self.high, leaks.low))]
        else:
            interval = [_share(self.low, leaks.high), _share(self.high, leaks.low)]
        return PartEstimate(hidden=hidden, interval=interval, leaks=round(leaks.estimate))

    def _or_by_masks(self, masks: int) -> "Hidden":
        other = self._around(masks, _RANGE_OF_MASK_COUNT, self.is_planned)
        return Hidden(self.estimate, min(self.low, other.low), max(self.high, other.high), self.is_planned)

    @classmethod
    def _around(cls, count: float, ends: tuple[float, float], is_planned: bool) -> "Hidden":
        """Each mask may or may not hide an identifier, which adds up to the count's root at 95%."""
        below, above = (math.hypot(count * (end - 1), math.sqrt(count)) for end in ends)
        return cls(count, max(count - below, 0), count + above, is_planned)


def judges_count(summary: IndexSummary) -> int | None:
    return None if summary.estimate.basis == "review" else summary.estimate.hidden_identifiers


def _share(hidden: float, leaks: float) -> float:
    return hidden / (hidden + leaks) if leaks else 1
