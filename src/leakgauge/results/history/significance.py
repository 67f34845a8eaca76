"""Whether a figure fell by more than chance. A sample is a frame of `part` and `whole`, indexed by record key."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from leakgauge.results.figures.bootstrap import TAIL, Floats, divide, resampled_sums

# The bootstrap of one or two records has no spread, and would call any change certain.
_FEWEST_WORSE_RECORDS = 3


class Evidence(NamedTuple):
    interval: list[float] | None
    """The 95% interval of the change."""
    p_value: float
    """One-sided, for a fall."""


def paired(before: pd.DataFrame, after: pd.DataFrame) -> Evidence:
    """Resample the same records on both sides."""
    before, after = (side.astype("int64") for side in before.align(after, fill_value=0))
    if before.equals(after):
        return Evidence([0.0, 0.0], 1.0)
    sums = resampled_sums(before["part"], before["whole"], after["part"], after["whole"])
    evidence = _from_changes(divide(sums[2], sums[3]) - divide(sums[0], sums[1]))
    worse = (after["whole"] - after["part"]) > (before["whole"] - before["part"])
    return evidence if worse.sum() >= _FEWEST_WORSE_RECORDS else evidence._replace(p_value=1.0)


def unpaired(before: pd.DataFrame, after: pd.DataFrame) -> Evidence:
    """Resample each side alone.

    The bootstrap allows for errors that cluster in a record, but is too sure of a handful of values.
    Fisher's exact test is the reverse, so both have to agree.
    """
    from scipy.stats import fisher_exact  # takes a second, which runs without this gate are spared

    old, new = (
        divide(*resampled_sums(side["part"], side["whole"], seed=seed)) for seed, side in enumerate((before, after))
    )
    evidence = _from_changes(new - old)
    table = [[side["part"].sum(), side["whole"].sum() - side["part"].sum()] for side in (before, after)]
    return evidence._replace(p_value=max(evidence.p_value, float(fisher_exact(table, alternative="greater").pvalue)))


def significant(p_values: Sequence[float]) -> set[int]:
    """Holm's method: the indices that stand out, with a chance of 2.5% that noise puts any there."""
    found: set[int] = set()
    for index in sorted(range(len(p_values)), key=p_values.__getitem__):
        if p_values[index] > TAIL / (len(p_values) - len(found)):
            break
        found.add(index)
    return found


def _from_changes(changes: Floats) -> Evidence:
    defined = changes[~np.isnan(changes)]
    return Evidence(np.quantile(defined, [TAIL, 1 - TAIL]).tolist(), float((defined >= 0).mean()))
