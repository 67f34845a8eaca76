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
_ROWS = 24
"""A line is looked at in so many rows, whatever its height."""
_WIDEST_SPACE, _MOST_GROWTH, _KEPT_CLEAR = 2.5, 8, 0.7  # heights of the line


class Room:
    def __init__(self, picture: Image.Image, places: Sequence[Place]) -> None:
        self._grey, self._taken = picture.convert("L"), Image.new("L", picture.size)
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
        return gap.width < 1 or (gap.width < _WIDEST_SPACE * one.height and not self._blocked(gap, one).any())

    def widened(self, box: Box, width: float) -> Box:
        """To the right and then to the left, but never so far that two cells read as one."""
        wanted = min(width - box.width, _MOST_GROWTH * box.height)
        if wanted < 1:
            return box
        clear = _KEPT_CLEAR * box.height
        after = self._blocked(box._replace(left=box.right + 1, right=box.right + 1 + wanted + clear), box)
        before = self._blocked(box._replace(left=box.left - 1 - wanted - clear, right=box.left - 1), box)[::-1]
        right, left = (max(int(np.append(side, True).argmax()) - clear, 0) for side in (after, before))
        wider = box._replace(left=box.left - min(left, max(wanted - right, 0)), right=box.right + right)
        self.take(wider)
        return wider

    def _blocked(self, strip: Box, beside: Box) -> NDArray[np.bool]:
        """For each column. Near the top and bottom only other words count, so that an underline is no obstacle."""
        reach = beside.height / 2
        around = Box(beside.left - reach, beside.top, beside.right + reach, beside.bottom, beside.angle)
        paper = _sample(self._grey, around, 255)[_sample(self._taken, around, 255) == 0]
        is_ink = abs(_sample(self._grey, strip, 255) - (np.median(paper) if paper.size else 255)) > _INK
        is_taken = _sample(self._taken, strip, 255) > 0
        blocked: NDArray[np.bool] = np.any((is_ink | is_taken)[_ROWS // 4 : -_ROWS // 4], axis=0)
        return blocked | np.any(is_ink & is_taken, axis=0)


def _sample(picture: Image.Image, box: Box, outside: int) -> NDArray[np.int16]:
    top_left, top_right, bottom_right, bottom_left = box.corners
    size, quad = (max(math.ceil(box.width), 1), _ROWS), (*top_left, *bottom_left, *bottom_right, *top_right)
    return np.asarray(picture.transform(size, Image.Transform.QUAD, quad, fillcolor=outside), np.int16)
