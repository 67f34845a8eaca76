"""The share of the masking that was needed, from the masks in the passages of the sample."""

import numpy as np

from leakgauge.measure.damage import count_letters
from leakgauge.measure.figures.intervals import ends
from leakgauge.measure.figures.masking import Masking
from leakgauge.model.spans import Span, resolve_overlaps
from leakgauge.report.places import masks_of
from leakgauge.review.decisions import Decision
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.measurement import Measurement

_FEWEST_PASSAGES = 15
"""With a mask. Even if all of theirs were needed, fewer would leave the low end under .8."""


def measured_masking(run: ReviewedRun, measurement: Measurement, guessed: Masking) -> Masking:
    """The figures by label stay the guessed ones, since a sample has too few masks of each."""
    decisions = measurement.weighted_decisions()
    are_checked = measurement.says_enough and all(one.checks_masks for one, _ in decisions)
    if guessed.by_gold or run.reveals_values or not are_checked:
        return guessed
    weights = np.array([weight for _, weight in decisions])
    needed, masked = np.array([_letters(run, one) for one, _ in decisions]).T * weights / weights.mean()
    if np.count_nonzero(masked) < (1 if measurement.is_whole_run else _FEWEST_PASSAGES):
        return guessed
    precision = float(needed.sum() / masked.sum())
    low, high = (precision, precision) if measurement.is_whole_run else ends(needed.round(), masked.round())
    interval = [min(low, precision), max(high, precision)]
    return guessed.model_copy(update={"precision": precision, "interval": interval, "basis": "review", "reason": None})


def _letters(run: ReviewedRun, decision: Decision) -> tuple[int, int]:
    """Of the passage's masked letters and digits, those that were needed, and all."""
    line, start, end = run.index.locate(decision.passage)
    if line["rewritten"]:
        return 0, 0
    masks = [(max(one.start, start), min(one.end, end)) for one in masks_of(line)]
    harmless = resolve_overlaps(Span(one.start, one.end, "") for one in decision.harmless)
    freed = [(max(one.start, first), min(one.end, last)) for one in harmless for first, last in masks]
    masked, needless = (sum(count_letters(line["text"][a:b]) for a, b in places) for places in (masks, freed))
    return masked - needless, masked
