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
_PAST_THE_LINE = 3  # pixels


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
        spaces = sorted(gap for line in lines for gap in line.gaps if gap < 0.9 * height) or [0]
        flow = cls(page, angle, forward, max(0.6 * height, 1.45 * spaces[len(spaces) // 4]))
        flow._clear_walls(lines)
        return flow

    def has_rule(self, above: Line, below: Line, gutter: Stretch) -> bool:
        """Or a change of shade. It is looked for in a gutter, where there is no word and no underlining."""
        shades = self._shades(np.linspace(*gutter, 7)[1:-1], _steps(above.middle, below.middle))
        return bool(np.ptp(np.sort(shades, axis=1)[:, 2]) > 10)

    def _clear_walls(self, lines: list[Line]) -> None:
        """Draws words back from the upright rules beside them, so that even tight cells have a gutter between them."""
        clear = 0.6 * self.gutter
        for line in lines:
            for one, two in pairwise([None, *line.items, None]):
                gap = two.left - one.right if one and two else math.inf
                # Between words that nearly touch, a rule differs from a letter's stem by reaching past the line.
                past = _PAST_THE_LINE if gap < max(0.26 * line.height, 2) else 0
                reach = max(min(gap, 2 * self.gutter), 0)
                if one and (wall := self._wall(one, one.right, one.right + reach, past)) is not None:
                    one.right, one.is_walled = max(min(one.right, wall - clear), one.left), True
                if two and (wall := self._wall(two, two.left - reach, two.left, past)) is not None:
                    two.left = min(max(two.left, wall + clear), two.right)

    def _wall(self, item: Item, start: float, end: float, past: float) -> float | None:
        across = _steps(start - 1 - past, end + 1 + past)
        down = np.linspace(item.top + item.height / 20 - past, item.bottom - item.height / 20 + past, 5)
        shades = self._shades(across, down).max(axis=0)
        darkest = shades.argmin()
        is_line = min(shades[: darkest + 1].max(), shades[darkest:].max()) - shades[darkest] > 40
        return float(across[darkest]) if is_line else None

    def _shades(self, across: NDArray[np.float64], down: NDArray[np.float64]) -> NDArray[np.uint8]:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        across, down, picture = across * self.forward, down[:, None], self.page.picture
        rows = np.minimum(np.maximum(across * sin + down * cos, 0), picture.shape[0] - 1)
        columns = np.minimum(np.maximum(across * cos - down * sin, 0), picture.shape[1] - 1)
        return np.asarray(picture[rows.astype(int), columns.astype(int), 1])


def _steps(start: float, end: float) -> NDArray[np.float64]:
    return np.arange(start, max(end, start + 1), max((end - start) / _MOST_SAMPLES, 1), dtype=np.float64)
