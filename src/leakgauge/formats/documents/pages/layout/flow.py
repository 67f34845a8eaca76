"""What holds for all the words that run one way: their spacing, their direction and the ruling lines among them."""

import math
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Self

import numpy as np
from numpy.typing import NDArray

from leakgauge.formats.documents.pages.layout.lines import Item, Line, Stretch, direction, lines_of
from leakgauge.formats.documents.pages.page import Page

_MOST_SAMPLES = 400


@dataclass(frozen=True, repr=False)
class Flow:
    page: Page
    angle: float
    forward: int
    """-1 where it is read from the right. Its items are then mirrored, so that all else can read from the left."""
    gutter: float
    """The least width of one."""

    @classmethod
    def of(cls, page: Page, angle: float, items: list[Item]) -> Self:
        """Also mirrors the items, and marks those before a ruling line."""
        forward = -1 if sum(map(direction, items)) < 0 else 1
        if forward < 0:
            for item in items:
                item.left, item.right = -item.right, -item.left
        lines, height = lines_of(items), median(item.height for item in items)
        spaces = [gap for line in lines for gap in line.gaps if gap < 0.7 * height]
        flow = cls(page, angle, forward, max(0.6 * height, 1.4 * median(spaces or [0])))
        for line in lines:
            for one, two in pairwise(line.items):
                if flow._has_wall(one, two):
                    # However tight the cells are, this opens a gutter between them.
                    lacking = max(0.75 * flow.gutter - (two.left - one.right) / 2, 0)
                    one.right, two.left = max(one.right - lacking, one.left), min(two.left + lacking, two.right)
                    one.is_walled = True
        return flow

    def has_rule(self, above: Line, below: Line, gutter: Stretch) -> bool:
        """Or a change of shade. It is looked for in a gutter, where there is no word and no underlining."""
        shades = self._shades(np.linspace(*gutter, 7)[1:-1], _steps(above.middle, below.middle))
        return bool(np.ptp(np.sort(shades, axis=1)[:, 2]) > 10)

    def _has_wall(self, one: Item, two: Item) -> bool:
        if not 2 < two.left - one.right < 4 * one.height:
            return False
        down = one.top + one.height * np.array([0.05, 0.3, 0.5, 0.7, 0.95])
        shades = self._shades(_steps(one.right, two.left), down).max(axis=0)
        darkest = shades.argmin()
        return bool(min(shades[: darkest + 1].max(), shades[darkest:].max()) - shades[darkest] > 40)

    def _shades(self, across: NDArray[np.float64], down: NDArray[np.float64]) -> NDArray[np.uint8]:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        across, down, picture = across * self.forward, down[:, None], self.page.picture
        rows = np.minimum(np.maximum(across * sin + down * cos, 0), picture.shape[0] - 1)
        columns = np.minimum(np.maximum(across * cos - down * sin, 0), picture.shape[1] - 1)
        return picture[rows.astype(int), columns.astype(int), 1]


def _steps(start: float, end: float) -> NDArray[np.float64]:
    return np.arange(start, max(end, start + 1), max((end - start) / _MOST_SAMPLES, 1), dtype=np.float64)
