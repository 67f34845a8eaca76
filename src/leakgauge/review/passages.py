"""A record's passages, with the number of leaks to expect in each and its chance of being drawn."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from leakgauge.report.lines import RecordLine
from leakgauge.report.passages import split_passages
from leakgauge.report.places import doubts_of, masks_of
from leakgauge.review.interval import Floats

# Leaks that nobody suspects are shared out by the length of the text, and by masks, since identifiers come in groups.
_UNSUSPECTED_SHARE, _UNSUSPECTED_PER_PASSAGE = 0.3, 0.02
_CHARACTERS_PER_MASK = 60
_LOWEST_WEIGHT = 0.6


class Passage(NamedTuple):
    start: int
    end: int
    doubt: float
    """The number of leaks that the judge expects."""
    size: float
    """Its characters, and some more for each mask."""


def passages_of(line: RecordLine) -> Iterator[Passage]:
    masks, doubts = masks_of(line), doubts_of(line)
    places = split_passages(line["text"], masks)
    starts = [start for start, _ in places]
    doubt, size = [0.0] * len(places), [float(end - start) for start, end in places]
    for one in doubts:
        doubt[bisect_right(starts, one.start) - 1] += one.score
    for one in masks:
        size[bisect_right(starts, one.start) - 1] += _CHARACTERS_PER_MASK
    for number, (start, end) in enumerate(places):
        if line["text"][start:end].strip():
            yield Passage(start, end, doubt[number], size[number])


def expected_leaks(doubt: Floats, size: Floats) -> Floats:
    unsuspected = _UNSUSPECTED_SHARE * doubt.mean() + _UNSUSPECTED_PER_PASSAGE
    expected: Floats = doubt + unsuspected * size / size.mean()
    return expected


def sampling_weights(expected: Floats) -> Floats:
    """With a mean of 1. The variance is least where a weight is the root of the expected square of the leaks."""
    best = np.sqrt(expected + expected**2)
    weights: Floats = np.maximum(best, _LOWEST_WEIGHT * best.mean())
    weights /= weights.mean()
    return weights
