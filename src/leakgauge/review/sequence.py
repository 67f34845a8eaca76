"""Bounds on a run's leaks for a reading that may stop anywhere. They are about 1.7 times as wide as a planned one's.

They form a confidence sequence. Against each possible total, a bet is placed on each draw. If the total is right
the bets are fair, and by Ville's inequality the capital ever grows 40-fold with a chance of 1 in 40 at most. One series
bets on more leaks and one on fewer, so the interval holds at 95% whenever the reading stops.

The lower end assumes nothing. An upper end has to, since one unread passage might hold any number of leaks. It assumes
that they cluster no more than in the sample, with a prior of two leaks together in the least likely passage.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from leakgauge.measure.figures.intervals import Floats
from leakgauge.review.population import Population, sum_before

_LOG_CAPITAL = math.log(40)
_PLANNED_DRAWS, _PLANNED_SHARE = 150, 2 / 3
_UNSEEN_CLUSTER, _UNSEEN_DRAWS = 2, 0.25
_PRIOR_VARIANCE, _PRIOR_DRAWS = 0.5, 3
_LARGEST_STAKE = 0.75
_LARGEST_EXPONENT = 2.0
_BISECTIONS = 40


def lower_end(population: Population, weights: Floats, leaks: Floats) -> Floats:
    left, found_before = population.weight_left(weights), sum_before(leaks)
    outcomes, bets = leaks / weights * left, _bets(population, weights, leaks)

    def is_possible(total: Floats) -> NDArray[np.bool_]:
        rest = total[..., None] - found_before
        stakes = bets / np.maximum(bets * rest / _LARGEST_STAKE, 1)
        return np.asarray(np.log1p(stakes * (outcomes - rest)).sum(-1) < _LOG_CAPITAL)

    return _first_where(is_possible, leaks.sum(-1), population.most_leaks)


def upper_end(population: Population, weights: Floats, leaks: Floats) -> Floats:
    """For X >= 0 with mean r and E[X²] <= rc, Jensen's inequality gives E[exp(-bX)] <= 1 - r(1 - exp(-bc))/c."""
    left, found_before = population.weight_left(weights), sum_before(leaks)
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
    rates, left, before = leaks / weights, population.weight_left(weights), np.arange(weights.shape[-1])
    squares = sum_before(rates**2) - sum_before(rates) ** 2 / np.maximum(before, 1)
    variance = (squares + _PRIOR_VARIANCE * _PRIOR_DRAWS) / (before + _PRIOR_DRAWS)
    planned = min(_PLANNED_DRAWS, _PLANNED_SHARE * population.size)
    information = np.maximum((left**-2).cumsum(-1), planned / (population.size * (population.size - planned)))
    bets: Floats = np.sqrt(2 * _LOG_CAPITAL / (variance * information)) / left**2
    return bets


def _first_where(holds: Callable[[Floats], NDArray[np.bool_]], low: Floats, most: int) -> Floats:
    high = np.maximum(low, most)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        found = holds(middle)
        low, high = np.where(found, low, middle), np.where(found, middle, high)
    return low
