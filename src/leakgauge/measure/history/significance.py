"""Whether a figure fell by more than chance. A sample is a frame of `part` and `whole`, indexed by record key.

The record is the unit of every test, because its values tend to leak together.
"""

import math
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd

from leakgauge.measure.figures.intervals import TAIL, Beta, Floats, at_best, at_worst, ends, typical_size

ERROR_RATE = TAIL
_QUANTILE = 1.96
_HEAVIEST = 64  # a record may lose thousands of letters, and the exact test takes time for each distinct weight
_MID_P_OF_A_RISE = 0.0175  # five against none is a rise, and four is not


class Significance(NamedTuple):
    interval: tuple[float, float]
    """The 95% interval of the change."""
    p_value: float
    """One-sided, for a fall."""
    least_p_value: float = 0
    """What it would be, had every record that changed got worse."""


def pooled_share(sample: pd.DataFrame) -> float:
    return float(sample["part"].sum() / sample["whole"].sum())


def paired(before: pd.DataFrame, after: pd.DataFrame) -> Significance:
    """The sign test, with each record weighted by the values that it gained or lost."""
    before, after = before.align(after, fill_value=0)
    parts, wholes = (after - before)[["part", "whole"]].to_numpy(dtype=float).T
    gains = parts - pooled_share(before + after) * wholes
    changed = gains[np.abs(gains) > 1e-9]
    return Significance(_paired_interval(before, after), _sign_test(changed), 0.5 ** len(changed))


def unpaired(before: pd.DataFrame, after: pd.DataFrame) -> Significance:
    """Fay's melded test and Newcombe's interval. For records of one value, the test is Fisher's exact one."""
    old, new = pooled_share(before), pooled_share(after)
    (old_low, old_high), (new_low, new_high) = (ends(side["part"], side["whole"]) for side in (before, after))
    down, up = math.hypot(new - new_low, old_high - old), math.hypot(new_high - new, old - old_low)
    p_value = _chance_of_no_fall(at_worst(before["part"], before["whole"]), at_best(after["part"], after["whole"]))
    return Significance((new - old - down, new - old + up), p_value, _least_unpaired(before, after))


def is_rise(later: int, earlier: int, later_share: float) -> bool:
    """Whether a rare event is more common in the later run, which holds `later_share` of the chances for it.

    An exact test is far stricter than its level on so few events. This mid-p test errs about once in a hundred.
    """
    from scipy.special import bdtrc

    tails = bdtrc([later - 1, later], later + earlier, later_share)
    return bool(later and tails.mean() <= _MID_P_OF_A_RISE)


def significant(tests: Sequence[Significance], error_rate: float) -> set[Significance]:
    """Holm's method, which holds the chance of any false alarm to `error_rate`.

    Figures that rest on the same counts are one test. As Tarone showed, one that could never fire need not count.
    """
    distinct = set(tests)
    families = ((size, [one for one in distinct if one.least_p_value <= error_rate / size]) for size in count(1))
    family = next(able for size, able in families if len(able) <= size)
    found: set[Significance] = set()
    for test in sorted(family, key=lambda one: one.p_value):
        if test.p_value > error_rate / (len(family) - len(found)):
            break
        found.add(test)
    return found


def _sign_test(gains: Floats) -> float:
    """The exact chance that as much is lost, if each change is as likely to be a gain as a loss."""
    unit = np.abs(gains).max(initial=_HEAVIEST) / _HEAVIEST
    weights = np.maximum((np.abs(gains) / unit).round(), 1).astype(np.int64)
    lost, total = int(weights[gains < 0].sum()), int(weights.sum())
    if not lost:
        return 1.0
    # The distribution of a sum of coin flips is the inverse transform of the product of theirs.
    length = 2 ** total.bit_length()
    turns = -2j * np.pi * np.fft.rfftfreq(length)
    transform = np.ones_like(turns)
    for weight, records in zip(*np.unique(weights, return_counts=True), strict=True):
        transform *= ((1 + np.exp(turns * weight)) / 2) ** records
    return min(abs(round(float(np.fft.irfft(transform, length)[lost : total + 1].sum()), 12)), 1.0)


def _paired_interval(before: pd.DataFrame, after: pd.DataFrame) -> tuple[float, float]:
    """As for a share, each end allows for one more record that changes whole. Its spread counts on both sides."""
    old, new = ((side["part"] - pooled_share(side) * side["whole"]) / side["whole"].sum() for side in (before, after))
    step = max(typical_size(side["whole"]) / side["whole"].sum() for side in (before, after))
    margin = float(step + _QUANTILE * math.sqrt(math.fsum((new - old) ** 2) + 2 * step**2))
    change = pooled_share(after) - pooled_share(before)
    return max(change - margin, -1.0), min(change + margin, 1.0)


def _chance_of_no_fall(before: Beta, after: Beta) -> float:
    from scipy.special import betainc, betaincinv, ndtr

    if not (before.hits and after.misses):
        return 1.0
    scores = np.linspace(-7, 7, 561)  # normal scores reach far into the tails, where a small p-value is decided
    shares = betaincinv(*before, ndtr(scores))
    return float(np.average(betainc(*after.mirrored(), 1 - shares), weights=np.exp(-(scores**2) / 2)))


def _least_unpaired(before: pd.DataFrame, after: pd.DataFrame) -> float:
    """The chance that all the records with a miss are in the later run."""
    flawed = sum(int((side["part"] < side["whole"]).sum()) for side in (before, after))
    return math.prod((len(after) - one) / (len(before) + len(after) - one) for one in range(min(flawed, len(after))))
