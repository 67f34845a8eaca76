"""Whether a figure fell by more than chance. A sample is a frame of `part` and `whole`, indexed by record key."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from leakgauge.results.figures.bootstrap import TAIL, Floats, divide, resampled_sums

# The bootstrap of one or two records has no spread, and would call any change certain.
_FEWEST_WORSE_RECORDS = 3


class Significance(NamedTuple):
    interval: list[float] | None
    """The 95% interval of the change."""
    p_value: float
    """One-sided, for a fall."""


def paired(before: pd.DataFrame, after: pd.DataFrame) -> Significance:
    """Resample the same records on both sides."""
    before, after = (side.astype("int64") for side in before.align(after, fill_value=0))
    if before.equals(after):
        return Significance([0.0, 0.0], 1.0)
    sums = resampled_sums(before["part"], before["whole"], after["part"], after["whole"])
    result = _from_changes(divide(sums[2], sums[3]) - divide(sums[0], sums[1]))
    worse = (after["whole"] - after["part"]) > (before["whole"] - before["part"])
    return result if worse.sum() >= _FEWEST_WORSE_RECORDS else result._replace(p_value=1.0)


def unpaired(before: pd.DataFrame, after: pd.DataFrame) -> Significance:
    """Resample each side alone.

    The bootstrap allows for errors that cluster in a record, but is overconfident on a few values.
    Fisher's exact test holds on a few values but ignores clustering, so both have to agree.
    """
    from scipy.stats import fisher_exact  # slow to import, and only this gate needs it

    old, new = (
        divide(*resampled_sums(side["part"], side["whole"], seed=seed)) for seed, side in enumerate((before, after))
    )
    result = _from_changes(new - old)
    table = [[side["part"].sum(), side["whole"].sum() - side["part"].sum()] for side in (before, after)]
    return result._replace(p_value=max(result.p_value, float(fisher_exact(table, alternative="greater").pvalue)))


def significant(p_values: Sequence[float]) -> set[int]:
    """Holm's method: the indices of the significant p-values, at a family-wise error rate of 2.5%."""
    found: set[int] = set()
    for index in sorted(range(len(p_values)), key=p_values.__getitem__):
        if p_values[index] > TAIL / (len(p_values) - len(found)):
            break
        found.add(index)
    return found


def _from_changes(changes: Floats) -> Significance:
    defined = changes[~np.isnan(changes)]
    return Significance(np.quantile(defined, [TAIL, 1 - TAIL]).tolist(), float((defined >= 0).mean()))
