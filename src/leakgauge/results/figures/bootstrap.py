"""A seeded bootstrap over records, in memory that does not grow with their number."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000
TAIL = 0.025
_CELLS_AT_ONCE = 200_000

Floats = NDArray[np.float64]


def resampled_sums(*columns: ArrayLike, seed: int = 0) -> Floats:
    """Each column's sum in each resample of the records: one row a column.

    Records with the same counts are interchangeable, so only how often each distinct row is drawn matters.
    That also makes the result independent of the records' order.
    """
    rows, repeats = np.unique(np.column_stack(columns), axis=0, return_counts=True)
    size, random = int(repeats.sum()), np.random.default_rng(seed)
    step = max(1, _CELLS_AT_ONCE // len(rows))
    blocks = [
        random.multinomial(size, repeats / size, size=min(step, RESAMPLES - done)) @ rows
        for done in range(0, RESAMPLES, step)
    ]
    return np.concatenate(blocks).T.astype(np.float64)


def divide(parts: Floats, wholes: Floats) -> Floats:
    """NaN where the ratio is undefined."""
    return np.divide(parts, wholes, out=np.full_like(parts, np.nan), where=wholes > 0)


def interval(parts: ArrayLike, wholes: ArrayLike) -> list[float] | None:
    """The 95% interval of `sum(parts) / sum(wholes)`, given each record's two counts. None under two records."""
    informative = int(np.count_nonzero(wholes))
    if informative < 2:
        return None
    low, high = map(float, np.nanquantile(divide(*resampled_sums(parts, wholes)), [TAIL, 1 - TAIL]))
    # Resamples of records that all score alike have no spread, and would call the figure certain.
    return [low, high] if low < high else binomial_interval(low, informative)


def binomial_interval(share: float, trials: float) -> list[float]:
    """Clopper and Pearson's exact 95% interval."""
    if share in (0, 1):  # clean runs are common, and the closed form spares them SciPy's slow import
        bound = TAIL ** (1 / trials)
        return [bound, 1.0] if share else [0.0, 1 - bound]
    from scipy.special import betaincinv

    hits, misses = share * trials, (1 - share) * trials
    return [float(betaincinv(hits, misses + 1, TAIL)), float(betaincinv(hits + 1, misses, 1 - TAIL))]
