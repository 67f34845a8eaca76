"""The 95% interval of a share whose values come in groups, such as records, that may be found or missed together.

A sample seldom shows its worst case. So the low end is that of the sample with one more group that is missed whole,
and the high end with one that is found whole. For groups of one value, this is Clopper and Pearson's exact interval.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

TAIL = 0.025

Floats = NDArray[np.float64]


class Beta(NamedTuple):
    """A share's distribution, as if independent trials had given these counts."""

    hits: float
    misses: float

    def mirrored(self) -> "Beta":
        return Beta(self.misses, self.hits)

    def low_end(self) -> float:
        if not self.hits:
            return 0.0
        if abs(self.misses - 1) < 1e-9:  # clean runs are common, and the closed form spares them SciPy's slow import
            return float(TAIL ** (1 / self.hits))
        from scipy.special import betaincinv

        return float(betaincinv(self.hits, self.misses, TAIL))


def interval(parts: ArrayLike, wholes: ArrayLike, *, fewest_groups: int = 2) -> list[float] | None:
    """Of `sum(parts) / sum(wholes)`, given each group's two counts."""
    return list(ends(parts, wholes)) if np.count_nonzero(wholes) >= fewest_groups else None


def ends(parts: ArrayLike, wholes: ArrayLike) -> tuple[float, float]:
    return at_worst(parts, wholes).low_end(), 1 - at_best(parts, wholes).mirrored().low_end()


def at_worst(parts: ArrayLike, wholes: ArrayLike) -> Beta:
    """The share with one more group missed, on as many trials as the groups' spread is worth."""
    found, sizes = np.asarray(parts, dtype=np.int64), np.asarray(wholes, dtype=np.int64)
    added = typical_size(sizes)
    total = int(sizes.sum()) + added
    share = int(found.sum()) / total
    if not share:
        return Beta(0, 1)
    # Whole numbers are summed, so the order of the groups does not show in the last digit.
    spread = int(found @ found) - 2 * share * int(found @ sizes) + share**2 * (int(sizes @ sizes) + added**2)
    trials = min(share * (1 - share) * total**2 / spread, total)
    return Beta(share * trials, (1 - share) * trials)


def at_best(parts: ArrayLike, wholes: ArrayLike) -> Beta:
    return at_worst(np.subtract(wholes, parts), wholes).mirrored()


def typical_size(wholes: ArrayLike) -> float:
    """Of the group that a random value is in. The total over this is Kish's effective sample size."""
    sizes = np.asarray(wholes, dtype=np.int64)
    return int(sizes @ sizes) / int(sizes.sum())
