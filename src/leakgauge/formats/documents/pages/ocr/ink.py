"""The ink of one line of text, in a strip that was cut out upright around it."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from leakgauge.formats.documents.pages.page import Pixels

LINE = 48
MARGIN = 12
"""A strip holds its line at that height in pixels, and this much on each side."""
_MIDDLE = MARGIN + LINE // 2


class Mark(NamedTuple):
    """Ink that hangs together."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, marks: Iterable[Self]) -> Self:
        lefts, tops, rights, bottoms = zip(*marks, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def extent(self) -> int:
        return max(self.right - self.left, self.bottom - self.top)


class Ink(NamedTuple):
    marks: list[Mark]
    """The line's own, from the left."""
    foreign: NDArray[np.bool]
    """That of other lines, and rules."""
    baseline: float
    size: float
    """The height of its tall letters."""

    @property
    def borders(self) -> list[int]:
        """The columns in which a rule crosses the line."""
        top, bottom = max(round(self.baseline - self.size), 0), round(self.baseline + 0.1 * self.size)
        crossed = self.foreign[top:bottom].all(axis=0)
        return [int(column) for column in np.flatnonzero(crossed)]


def ink_of(strip: Pixels) -> Ink | None:
    strength = _strength(strip)
    inked, faint = strength > 1, strength > 0.6  # a thin rule is fainter than the letters
    rules = _runs(faint, LINE - 2, axis=0)
    faint[_MIDDLE - 18 : _MIDDLE + 14] = inked[_MIDDLE - 18 : _MIDDLE + 14]  # where blur would join the letters
    rules |= _runs(faint, 3 * LINE // 2, axis=1)
    labels, _ = ndimage.label(inked & ~ndimage.maximum_filter(rules, 3), np.ones((3, 3)))
    # What lies wholly along a rule is its ragged edge.
    areas = np.bincount(labels[~ndimage.maximum_filter(rules, 7)], minlength=labels.max() + 1)
    marks = {
        number: Mark(across.start, down.start, across.stop, down.stop)
        for number, (down, across) in enumerate(ndimage.find_objects(labels), 1)
        if areas[number] > 3 and across.start > 0 and across.stop < strip.shape[1]
    }
    if not (letters := [mark for mark in marks.values() if mark.top < _MIDDLE + 3 and mark.bottom > _MIDDLE - 3]):
        return None
    letters = [mark for mark in letters if mark.bottom - mark.top >= LINE / 5] or letters
    baseline = float(np.percentile([mark.bottom for mark in letters], 40, method="lower"))
    size = max(_tall([baseline - mark.top for mark in letters]), LINE * 0.3)
    top, bottom = round(baseline - 1.65 * size), round(baseline + 0.45 * size)
    own = {}
    for number, mark in marks.items():
        if mark.top < baseline - 0.2 * size and mark.bottom > baseline - 0.7 * size:
            # It may touch a letter of another line, and then is no higher than its neighbours.
            highest = baseline - size * (1 if mark.top < top else 1.35)
            own[number] = mark._replace(top=max(mark.top, round(highest)), bottom=min(mark.bottom, bottom))
        elif mark.bottom < baseline - size and mark.extent > size:  # a piece of a rule
            continue
        elif mark.top >= max(top, 1) and baseline - 1.3 * size <= mark.bottom <= bottom:  # accents and punctuation
            own[number] = mark
    foreign = np.isin(labels, [number for number in marks if number not in own]) | rules
    return Ink(sorted(own.values()), foreign, baseline, size)


def without_borders(strip: Pixels, ink: Ink) -> Pixels:
    """The model would read a table's rule as a bracket or a digit. One that runs through a letter stays."""
    clean = strip.copy()
    for column in ink.borders:
        if any(mark.left - 5 < column < mark.right + 4 for mark in ink.marks):
            continue
        near = strip[:, max(column - LINE, 0) : column + LINE]
        clean[:, max(column - 2, 0) : column + 3] = np.median(near, axis=(0, 1))
    return clean


def _tall(heights: list[float]) -> float:
    """Few letters of a line may be tall, and the very tallest may be a bracket."""
    most = float(np.percentile(heights, 85, method="higher"))
    return min((height for height in heights if 1.25 * most < height < 1.6 * most), default=most)


def _strength(strip: Pixels) -> NDArray[np.float32]:
    """Above 1 where ink stands out from the ground near it, which may be dark, coloured or unevenly lit."""
    grey = strip.mean(axis=2, dtype=np.float32)
    line = grey[MARGIN:-MARGIN]
    # The ground is the larger part, so the ink lies on that side of the median where the mean is.
    level = ndimage.median_filter(np.median(line, axis=0), 2 * LINE + 1)
    contrast = _standing_out(grey if (line - level).mean() < 0 else 255 - grey)
    strongest = contrast[_MIDDLE - 10 : _MIDDLE + 10].max(axis=0)
    near = np.maximum(ndimage.maximum_filter1d(strongest, LINE), 0.5 * np.percentile(strongest, 90))
    strength: NDArray[np.float32] = contrast / np.maximum(0.42 * near, 12)
    return strength


def _standing_out(grey: NDArray[np.float32]) -> NDArray[np.float32]:
    ground = ndimage.grey_closing(ndimage.uniform_filter(grey, 3), LINE // 2 + 1)
    contrast: NDArray[np.float32] = ground - grey
    return contrast


def _runs(inked: NDArray[np.bool], length: int, axis: int) -> NDArray[np.bool]:
    whole = ndimage.minimum_filter1d(inked, length | 1, axis, mode="constant")
    runs: NDArray[np.bool] = ndimage.maximum_filter1d(whole, length | 1, axis)
    return runs
