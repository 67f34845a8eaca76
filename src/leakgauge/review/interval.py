"""The number of leaks in a run, from passages that were drawn with unequal chances and without replacement.

The interval is a confidence sequence. Against each possible total, a bet is placed on each draw. If the total is right
the bets are fair, and by Ville's inequality the capital ever grows 40-fold with a chance of 1 in 40 at most. One series
bets on more leaks and one on fewer, so the interval holds at 95% whenever the reading stops.

The lower end assumes nothing. An upper end has to, since one unread passage might hold any number of leaks. It assumes
that they cluster no more than in the sample, with a prior of two leaks together in the least likely passage.

The last axis of each array is that of the draws, so many samples can be evaluated at once.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

METHOD = "weighted random sample of passages, with a 95% betting confidence sequence"
Floats = NDArray[np.float64]

_LOG_CAPITAL = math.log(40)
_PLANNED_DRAWS, _PLANNED_SHARE = 150, 2 / 3
_UNSEEN_CLUSTER, _UNSEEN_DRAWS = 2, 0.25
_IN_AN_UNREAD_PASSAGE = 3
_PRIOR_VARIANCE, _PRIOR_DRAWS = 0.5, 3
_LARGEST_STAKE = 0.75
_LARGEST_EXPONENT = 2.0
_BISECTIONS = 40


@dataclass(frozen=True)
class Population:
    """The passages of a run. Their weights have a mean of 1."""

    size: int
    lowest_weight: float
    most_leaks: int


class LeakCount(NamedTuple):
    estimate: Floats
    low: Floats
    high: Floats


def count_leaks(population: Population, weights: Floats, leaks: Floats) -> LeakCount:
    """Both arrays are in the order of the draws. `leaks` is NaN for a passage that was skipped, but not for all.

    People skip what is hard, so a skipped passage counts as clean for the lower end and as leaky for the upper.
    """
    read = ~np.isnan(leaks)
    seen = np.where(read, leaks, 0)
    most = np.maximum(seen.max(-1), _IN_AN_UNREAD_PASSAGE)
    worst, undrawn = np.where(read, leaks, most[..., None]), population.size - weights.shape[-1]
    low = _lower_end(population, weights, seen) if undrawn else seen.sum(-1)
    high = np.maximum(np.minimum(_upper_end(population, weights, worst), worst.sum(-1) + most * undrawn), low)
    return LeakCount(np.clip(_estimate(population, weights, seen, read), low, high), low, high)


def draws_to_narrow(population: Population, drawn: int, factor: float) -> int:
    """About how many more draws bring `factor` times the information."""
    information = factor * drawn / max(population.size - drawn, 1)
    return max(math.ceil(population.size * information / (1 + information)) - drawn, 1)


def _estimate(population: Population, weights: Floats, leaks: Floats, read: NDArray[np.bool_]) -> Floats:
    """The leaks that were seen, and for the rest Hájek's ratio: a passage stands for more if it was less likely."""
    exposure = weights * (1 / _weight_left(population, weights)).sum(-1, keepdims=True)
    odds_against = read / np.expm1(np.minimum(exposure, 50))
    rate = (odds_against * leaks).sum(-1) / (odds_against * weights).sum(-1)
    estimate: Floats = leaks.sum(-1) + rate * np.maximum(population.size - (weights * read).sum(-1), 0)
    return estimate


def _lower_end(population: Population, weights: Floats, leaks: Floats) -> Floats:
    left, found_before = _weight_left(population, weights), _sum_before(leaks)
    outcomes, bets = leaks / weights * left, _bets(population, weights, leaks)

    def is_possible(total: Floats) -> NDArray[np.bool_]:
        rest = total[..., None] - found_before
        stakes = bets / np.maximum(bets * rest / _LARGEST_STAKE, 1)
        return np.asarray(np.log1p(stakes * (outcomes - rest)).sum(-1) < _LOG_CAPITAL)

    return _first_where(is_possible, leaks.sum(-1), population.most_leaks)


def _upper_end(population: Population, weights: Floats, leaks: Floats) -> Floats:
    """For X >= 0 with mean r and E[X²] <= rc, Jensen's inequality gives E[exp(-bX)] <= 1 - r(1 - exp(-bc))/c."""
    left, found_before = _weight_left(population, weights), _sum_before(leaks)
    dispersion = _dispersion(population, leaks / weights, left) * left
    bets = np.minimum(_bets(population, weights, leaks), _LARGEST_EXPONENT / dispersion)
    losses = (bets * leaks / weights * left).sum(-1)

    def is_too_many(total: Floats) -> NDArray[np.bool_]:
        rest = total[..., None] - found_before
        fair = (dispersion + rest * np.exp(-bets * (rest + dispersion))) / (rest + dispersion)
        return np.asarray(-np.log(fair).sum(-1) - losses >= _LOG_CAPITAL)

    return _first_where(is_too_many, leaks.sum(-1), population.most_leaks)


def _dispersion(population: Population, rates: Floats, left: Floats) -> Floats:
    """The rates' variance over their mean. Late draws count for more, as they do in the bets."""
    shares, unseen = (left[..., -1:] / left) ** 2, _UNSEEN_CLUSTER / population.lowest_weight
    total = (shares * rates).sum(-1, keepdims=True)
    squares = (shares * (rates - total / shares.sum(-1, keepdims=True)) ** 2).sum(-1, keepdims=True)
    dispersion: Floats = (squares + _UNSEEN_DRAWS * unseen**2) / (total + _UNSEEN_DRAWS * unseen)
    return dispersion


def _bets(population: Population, weights: Floats, leaks: Floats) -> Floats:
    """Sized from the earlier draws alone, to make the interval narrowest at the planned size of the sample."""
    rates, left, before = leaks / weights, _weight_left(population, weights), np.arange(weights.shape[-1])
    squares = _sum_before(rates**2) - _sum_before(rates) ** 2 / np.maximum(before, 1)
    variance = (squares + _PRIOR_VARIANCE * _PRIOR_DRAWS) / (before + _PRIOR_DRAWS)
    planned = min(_PLANNED_DRAWS, _PLANNED_SHARE * population.size)
    information = np.maximum((left**-2).cumsum(-1), planned / (population.size * (population.size - planned)))
    bets: Floats = np.sqrt(2 * _LOG_CAPITAL / (variance * information)) / left**2
    return bets


def _weight_left(population: Population, weights: Floats) -> Floats:
    left: Floats = np.maximum(population.size - _sum_before(weights), weights)
    return left


def _sum_before(values: Floats) -> Floats:
    before: Floats = values.cumsum(-1) - values
    return before


def _first_where(holds: Callable[[Floats], NDArray[np.bool_]], low: Floats, most: int) -> Floats:
    high = np.maximum(low, most)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        found = holds(middle)
        low, high = np.where(found, low, middle), np.where(found, middle, high)
    return low
