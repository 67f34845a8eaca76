"""Unaided recall: the known values are gold that nobody had to label."""

from typing import NamedTuple

import pandas as pd

from leakgauge.measure.calibration import PARTS, Part
from leakgauge.measure.counts.frames import Counts, by_label
from leakgauge.measure.figures.intervals import interval
from leakgauge.model.labels import is_direct, root
from leakgauge.model.metrics.known_values import KnownValues, UnaidedRecall
from leakgauge.model.outcomes import ratio

FEWEST_MENTIONS = 10
"""With fewer, their recall says too little to move the estimate."""


class KnownEvidence(NamedTuple):
    """What the known values say of the direct or of the indirect identifiers."""

    leaked: int = 0
    """Mentions that are still readable, as they may be in an audit."""
    implied_leaks: float = 0
    """Other values of the same kinds, if detection misses them as often as it missed the known ones."""


def summarize_known_values(counts: Counts) -> KnownValues | None:
    """None without typed columns."""
    if counts["known"].empty:
        return None
    rows = counts["known"].query("mentions > 0")
    return KnownValues(**dict(_recall(rows)), by_label={label: _recall(one) for label, one in by_label(rows).items()})


def weigh_known_values(rows: pd.DataFrame) -> dict[Part, KnownEvidence]:
    totals = rows.groupby("label")[["mentions", "found", "leaked", "others"]].sum()
    families = totals.groupby(lambda label: root(str(label))).sum()
    misses_per_find = (families["mentions"] - families["found"]) / (families["found"] + 1)
    is_enough = totals["mentions"].sum() >= FEWEST_MENTIONS
    evidence = {}
    for part in PARTS:
        own = totals[[is_direct(label) == (part == "direct") for label in totals.index]] if len(totals) else totals
        implied = sum(others * misses_per_find[root(str(label))] for label, others in own["others"].items())
        evidence[part] = KnownEvidence(int(own["leaked"].sum()), float(implied) if is_enough else 0)
    return evidence


def _recall(rows: pd.DataFrame) -> UnaidedRecall:
    """A subject's mentions tend to be found or missed together."""
    subjects = rows.groupby("subject")[["found", "mentions"]].sum()
    mentions, found = int(rows["mentions"].sum()), int(rows["found"].sum())
    return UnaidedRecall(
        mentions=mentions,
        found_unaided=found,
        recall=ratio(found, mentions),
        interval=interval(subjects["found"], subjects["mentions"], fewest_groups=1),
    )
