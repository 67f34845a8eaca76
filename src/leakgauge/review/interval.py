"""The number of leaks in a run, with its 95% interval, from a sample of its passages.

Where the sample's size was fixed beforehand, the leaks of the unread passages get Fay and Feuer's gamma interval. Its
upper end adds one passage that leaks, since a small sample often misses those that matter most.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincinv

from leakgauge.measure.figures.intervals import TAIL, Floats
from leakgauge.review import sequence
from leakgauge.review.population import Population

_IN_AN_UNREAD_PASSAGE = 3
_IN_THE_ADDED_PASSAGE = 1.2
_NOTHING = 1e-9


class LeakCount(NamedTuple):
    estimate: Floats
    low: Floats
    high: Floats


class Unread(NamedTuple):
    """The leaks of the passages that the sample left."""

    mean: Floats
    variance: Floats
    passages_each: Floats
    """For how many of them a drawn passage typically stands."""
    smallest_cluster: Floats | float = 0
    """The fewest leaks in a drawn passage that has any."""

    def low(self, look: int) -> Floats:
        return _gamma_quantile(self.mean, self.variance, TAIL / look)

    def high(self, look: int) -> Floats:
        cluster = np.maximum(self.smallest_cluster, _IN_THE_ADDED_PASSAGE)
        added = cluster * self.passages_each
        variance = self.variance + added * (added + cluster)
        return _gamma_quantile(self.mean + added, variance, 1 - TAIL / look)


def count_leaks(population: Population, weights: Floats, leaks: Floats, look: int = 0) -> LeakCount:
    """Both arrays are in the order of the draws. `leaks` is NaN for a passage that was skipped, but not for all.

    `look` counts the planned sizes that the reading has reached, and is 0 if it stopped at will. Each further look is
    another chance to be wrong, so it gets a smaller share of the error.

    People skip what is hard, so a skipped passage counts as clean for the lower end and as leaky for the upper.
    """
    read = ~np.isnan(leaks)
    seen = np.where(read, leaks, 0)
    most = np.maximum(seen.max(-1), _IN_AN_UNREAD_PASSAGE)
    worst, undrawn = np.where(read, leaks, most[..., None]), population.size - weights.shape[-1]
    if not undrawn:
        low, high = seen.sum(-1), worst.sum(-1)
    elif look:
        low = np.round(seen.sum(-1) + _unread(population, weights, seen).low(look))
        high = np.round(worst.sum(-1) + _unread(population, weights, worst).high(look))
    else:
        low, high = sequence.lower_end(population, weights, seen), sequence.upper_end(population, weights, worst)
    high = np.maximum(np.minimum(high, worst.sum(-1) + most * undrawn), low)
    estimate = (seen * (1 + population.stands_for(weights, read.astype(float)))).sum(-1)
    return LeakCount(np.clip(estimate, low, high), low, high)


def _unread(population: Population, weights: Floats, leaks: Floats) -> Unread:
    stands_for = population.stands_for(weights)
    mean = (stands_for * leaks).sum(-1)
    expected = weights * (mean / (stands_for * weights).sum(-1))[..., None]
    variance = (stands_for * (stands_for + 1) * (leaks - expected) ** 2).sum(-1)
    smallest_cluster = np.where(leaks > 0, leaks, leaks.max(-1, keepdims=True)).min(-1)
    return Unread(mean, variance, (stands_for**2).sum(-1) / stands_for.sum(-1), smallest_cluster)


def _gamma_quantile(mean: Floats, variance: Floats, share: float) -> Floats:
    mean, variance = np.maximum(mean, _NOTHING), np.maximum(variance, _NOTHING)
    quantile: Floats = gammaincinv(mean**2 / variance, share) * variance / mean
    return quantile
