"""Prediction-powered inference: correct the judge's estimate with the records that have gold."""

import math

import numpy as np
import pandas as pd

from leakgauge.core.figures import Json
from leakgauge.results.figures.bootstrap import TAIL

_FEWEST_RECORDS = 5


def corrected_coverage(judged: pd.DataFrame, labelled: pd.DataFrame, population: int) -> Json | None:
    """Estimate the share of sensitive spans that are hidden in all `population` records.

    `judged` holds `covered` and `leaked` for each judged record. `labelled` is the part of them that has gold, with
    `spans` and `hidden` too, and is taken to be a random part. The gold gives the level; the judge says how the other
    records differ from the labelled ones, and gets the weight that its agreement with the gold earns (PPI++).
    """
    from scipy.special import stdtrit  # few runs get here, and it is slow to import

    size, informative = len(labelled), int(np.count_nonzero(labelled["spans"]))
    if informative < _FEWEST_RECORDS:
        return None
    level = labelled["hidden"].sum() / labelled["spans"].sum()
    truth = ((labelled["hidden"] - level * labelled["spans"]) / labelled["spans"].mean()).to_numpy()

    judged_level = judged["covered"].sum() / max((judged["covered"] + judged["leaked"]).sum(), 1)
    everywhere, opinion = (
        (rows["covered"] - judged_level * (rows["covered"] + rows["leaked"])).to_numpy() for rows in (judged, labelled)
    )
    spread = opinion.var(ddof=1)
    weight = max(np.cov(truth, opinion)[0, 1] / spread, 0) if spread > 1e-12 else 0
    estimate = float(np.clip(level + weight * (everywhere.mean() - opinion.mean()), 0, 1))

    unexplained = (truth - weight * opinion).var(ddof=2)
    variance = unexplained * (1 / size - 1 / len(judged)) + truth.var(ddof=1) * (1 / len(judged) - 1 / population)
    # Gold that shows no error has no variance; it then counts as one trial for each record.
    trials = level * (1 - level) / variance if variance > 1e-12 else informative
    return {"coverage": estimate, "interval": _wilson(estimate, trials, float(stdtrit(informative - 2, 1 - TAIL)))}


def _wilson(share: float, trials: float, quantile: float) -> list[float]:
    """Unlike a symmetric interval, it keeps its level when coverage is close to 1."""
    pull = quantile**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return [max(float(centre - margin), 0.0), min(float(centre + margin), 1.0)]
