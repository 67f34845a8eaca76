"""The passages of a run, as a sample sees them. They are drawn with unequal chances and without replacement.

The last axis of each array is that of the draws, so many samples can be evaluated at once.
"""

from dataclasses import dataclass

import numpy as np

from leakgauge.measure.figures.intervals import Floats

_CERTAIN = 50


@dataclass(frozen=True)
class Population:
    """The weights have a mean of 1, and rise with the leaks that the models expect."""

    size: int
    lowest_weight: float
    most_leaks: int

    def weight_left(self, weights: Floats) -> Floats:
        """Before each draw."""
        left: Floats = np.maximum(self.size - sum_before(weights), weights)
        return left

    def stands_for(self, weights: Floats, read: Floats | float = 1) -> Floats:
        """For how many unread passages each read one stands: Hájek's odds against it, scaled to the unread weight.

        The scaling makes the models' doubts a control variate, since a sample that drew many has left fewer.
        """
        exposure = weights * (1 / self.weight_left(weights)).sum(-1, keepdims=True)
        odds_against = read / np.expm1(np.minimum(exposure, _CERTAIN))
        unread = np.maximum(self.size - (weights * read).sum(-1, keepdims=True), 0)
        scaled: Floats = odds_against * unread / (odds_against * weights).sum(-1, keepdims=True)
        return scaled


def sum_before(values: Floats) -> Floats:
    before: Floats = values.cumsum(-1) - values
    return before
