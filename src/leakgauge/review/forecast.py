"""How many passages a gate will take, said before they are read."""

import math

import numpy as np

from leakgauge.review.interval import Unread
from leakgauge.review.share import Hidden, Leaks

_STEP = 10
_SIZES_TRIED = 200
# On gold corpora, the variance of a weighted sample's leaks is about twice what lone leaks would give.
_CLUSTERING = 2
_BAD_LUCK = 0.84
"""In standard deviations. Four samples in five come out better."""


def size_to_settle(limit: float, leaks: float, hidden: Hidden, sizes: range, look: int) -> int | None:
    """The first of `sizes` whose interval should lie on one side of the limit, if the run has this many leaks.

    `sizes` ends at the number of the run's passages. None if even reading them all would leave the gate open.
    """
    passages = sizes.stop - 1
    should_pass = hidden.estimate >= limit * (hidden.estimate + leaks)
    tried = np.unique(np.ceil(np.geomspace(sizes.start, passages, _SIZES_TRIED) / _STEP) * _STEP)
    for size in np.minimum(tried, passages).astype(int).tolist():
        interval = hidden.share(_with_bad_luck(leaks, size, passages, look, should_pass=should_pass)).interval
        if interval and (interval[0] >= limit or interval[1] < limit):
            return int(size)
    return None


def _with_bad_luck(leaks: float, size: int, passages: int, look: int, *, should_pass: bool) -> Leaks:
    if size == passages:
        return Leaks(leaks, leaks, leaks)
    passages_each, variance_per_leak = passages / size - 1, _CLUSTERING * passages / size
    luck = _BAD_LUCK * math.sqrt(leaks * _CLUSTERING * passages_each)
    estimate = leaks + luck if should_pass else max(leaks - luck, 0)
    seen = estimate * size / passages
    rest = estimate - seen
    unread = Unread(np.array(rest), np.array(rest * variance_per_leak), np.array(passages_each))
    return Leaks(estimate, seen + float(unread.low(look)), seen + float(unread.high(look)))
