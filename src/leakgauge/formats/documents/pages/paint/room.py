"""Finds the free room beside a word."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from leakgauge.formats.documents.pages.page import Box, Place

_INK = 24
"""A grey that differs from the ground by more belongs to a letter, a rule or another cell."""
_MARGIN = 0.06
"""The share of a page at each edge into which no cover grows, unless the page has text there."""
_ROWS = 24
"""A line is looked at in so many rows, whatever its height."""
_WIDEST_SPACE, _MOST_GROWTH, _KEPT_CLEAR = 2.5, 8, 0.7  # heights of the line


class Room:
    def __init__(self, picture: Image.Image, places: Sequence[Place]) -> None:
        self._grey, self._taken = picture.convert("L"), Image.new("L", picture.size, 255)
        inner = [(share * picture.width, share * picture.height) for share in (_MARGIN, 1 - _MARGIN)]
        printed = Box.around([*inner, *(corner for place in places for corner in place.box.corners)])
        ImageDraw.Draw(self._taken).polygon(printed.corners, 0)
        usual = median(place.box.height for place in places)
        for place in places:
            is_watermark = place.typeset and not place.line_height and place.box.height > 3 * usual
            if not is_watermark:
                self.take(place.box)

    def take(self, box: Box) -> None:
        ImageDraw.Draw(self._taken).polygon(box.corners, 255)

    def joins(self, one: Box, other: Box) -> bool:
        """Whether the other follows on the same line, with nothing between them."""
        shared = min(one.bottom, other.bottom) - max(one.top, other.top)
        if one.angle != other.angle or shared < 0.6 * max(one.height, other.height) or other.left < one.left:
            return False
        gap = one._replace(left=one.right + 1, right=other.left - 1)
        return gap.width < 1 or (gap.width < _WIDEST_SPACE * one.height and not self._blocked(gap).any())

    def widened(self, box: Box, width: float) -> Box:
        """To the right and then to the left, but never so far that two cells read as one."""
        wanted = min(width - box.width, _MOST_GROWTH * box.height)
        if wanted < 1:
            return box
        clear = _KEPT_CLEAR * box.height
        after = self._blocked(box._replace(left=box.right + 1, right=box.right + 1 + wanted + clear))
        before = self._blocked(box._replace(left=box.left - 1 - wanted - clear, right=box.left - 1), leftwards=True)
        right, left = (max(int(np.append(side, True).argmax()) - clear, 0) for side in (after, before))
        wider = box._replace(left=box.left - min(left, max(wanted - right, 0)), right=box.right + right)
        self.take(wider)
        return wider

    def _blocked(self, strip: Box, *, leftwards: bool = False) -> NDArray[np.bool]:
        """For each column. Near the top and bottom only other words count, so that an underline is no obstacle."""
        grey, taken = (_sample(one, strip)[:, :: -1 if leftwards else 1] for one in (self._grey, self._taken))
        is_ink = abs(grey - np.median(grey[:, : math.ceil(strip.height / 2) + 1])) > _INK
        is_taken = taken > 0
        middle = (is_ink | is_taken)[_ROWS // 4 : -_ROWS // 4]
        return np.asarray(middle.any(axis=0) | (is_ink & is_taken).any(axis=0), np.bool)


def _sample(picture: Image.Image, box: Box) -> NDArray[np.int16]:
    top_left, top_right, bottom_right, bottom_left = box.corners
    size, quad = (max(math.ceil(box.width), 1), _ROWS), (*top_left, *bottom_left, *bottom_right, *top_right)
    return np.asarray(picture.transform(size, Image.Transform.QUAD, quad, fillcolor=255), np.int16)
