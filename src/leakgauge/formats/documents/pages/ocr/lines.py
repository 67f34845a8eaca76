"""Finds a picture's lines of text, and cuts them out upright."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from leakgauge.formats.documents.pages.ocr.engine import text_chances
from leakgauge.formats.documents.pages.ocr.ink import LINE, MARGIN, Ink
from leakgauge.formats.documents.pages.page import Pixels, Point

_LETTER_SIZE = 27
_SEARCH_DPI = 120


class Line(NamedTuple):
    """In the picture's pixels, with a margin around its letters."""

    x: float
    y: float
    length: float
    height: float
    angle: float
    """In degrees, clockwise."""

    def towards(self, angle: float) -> Self:
        """The same rectangle, read in that one of its four directions which is nearest to the angle."""
        turns = round((angle - self.angle) / 90)
        length, height = (self.height, self.length) if turns % 2 else (self.length, self.height)
        return self._replace(length=length, height=height, angle=self.angle + 90 * turns)

    def fitted(self, ink: Ink) -> Self:
        """With its letters in the middle, at the size that is read best. Small ones lose their doubles."""
        x, y = self.point(self.strip_size[0] / 2, ink.baseline - 0.4 * ink.size)
        return self._replace(x=x, y=y, height=self.height * max(ink.size / _LETTER_SIZE, 0.6))

    @property
    def strip_size(self) -> tuple[int, int]:
        return max(round(self.length * LINE / self.height), 8) + 2 * MARGIN, LINE + 2 * MARGIN

    def point(self, across: float, down: float) -> Point:
        """Where a point of its strip is in the picture."""
        (width, height), scale = self.strip_size, self.height / LINE
        across, down = (across - width / 2) * scale, (down - height / 2) * scale
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return self.x + across * cos - down * sin, self.y + across * sin + down * cos

    def strip(self, picture: Pixels) -> Pixels:
        fine = math.ceil(self.height / LINE)  # large letters are averaged down, so that no thin stroke is missed
        width, height = self.strip_size
        origin, right, below = (
            np.array(self.point(x / fine, y / fine)) for x, y in ((0.5, 0.5), (1.5, 0.5), (0.5, 1.5))
        )
        strip = cv2.warpAffine(
            picture,
            np.column_stack([right - origin, below - origin, origin - 0.5]),
            (width * fine, height * fine),
            flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def find_lines(picture: Pixels, dpi: float, within: NDArray[np.bool]) -> Iterator[Line]:
    """Each lies along its longer side, and may be upside down."""
    for rows, columns in _bands(within, round(dpi / 4)):
        part, wanted = picture[rows, columns], within[rows, columns]
        scale = min(max(_SEARCH_DPI / dpi, 480 / max(wanted.shape)), 1.5)
        size = [max(round(side * scale), 1) for side in wanted.shape[::-1]]
        small = cv2.resize(part, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        chances = text_chances(np.asarray(small, np.uint8))
        labels, _ = ndimage.label(chances > 0.3)
        for number, (down, across) in enumerate(ndimage.find_objects(labels), 1):
            core = labels[down, across] == number
            y, x = np.nonzero(core)
            y, x = (y + down.start + 0.5) * len(wanted) / size[1], (x + across.start + 0.5) * len(wanted[0]) / size[0]
            if len(x) > 8 and chances[down, across][core].mean() > 0.5 and wanted[y.astype(int), x.astype(int)].any():
                yield _around(x + columns.start, y + rows.start, 1 / scale)


def _bands(within: NDArray[np.bool], margin: int) -> Iterator[tuple[slice, slice]]:
    near = ndimage.maximum_filter1d(within.any(axis=1), 2 * margin + 1)
    for (rows,) in ndimage.find_objects(ndimage.label(near)[0]):
        columns = np.flatnonzero(within[rows].any(axis=0))
        yield rows, slice(max(int(columns[0]) - margin, 0), int(columns[-1]) + margin + 1)


def _around(x: NDArray[np.float64], y: NDArray[np.float64], pixel: float) -> Line:
    """The model marks only a line's core, which is grown by the ratio that it was trained with."""
    _, (one, two), angle = cv2.minAreaRect(np.column_stack([x, y]).astype(np.float32))
    if max(one, two) > 8 * min(one, two):  # all its pixels give a finer angle than its outline does
        (xx, xy), (_, yy) = np.cov(x, y)
        turn = math.atan2(2 * xy, xx - yy) / 2
    else:
        turn = math.radians(angle if one >= two else angle + 90)
    cos, sin = math.cos(turn), math.sin(turn)
    across, down = x * cos + y * sin, y * cos - x * sin
    length = float(np.ptp(across)) + pixel
    height = min(float(np.ptp(down)), 1.15 * len(x) * pixel**2 / length) + pixel
    grown = 1.6 * length * height / (length + height)
    along, aside = float(across.min() + across.max()) / 2, float(down.mean())
    return Line(
        along * cos - aside * sin, along * sin + aside * cos, length + grown, height + grown, math.degrees(turn)
    )
