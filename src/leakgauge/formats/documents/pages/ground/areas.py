"""Gathers unread ink into the things that a person would count."""

import numpy as np
from PIL import Image, ImageDraw

from leakgauge.formats.documents.pages.ground.lines import Line, cells_of
from leakgauge.formats.documents.pages.ground.survey import Mask, closed, pieces, spread, widened

_LEAST_MARK = 8
_LEAST_SHADED = 40


def gather(unread: Mask, lines: list[Line]) -> tuple[Mask, int]:
    """The areas with their margins, and their number. Specks and slivers are left out."""
    solid = np.zeros_like(unread)
    for window, own in pieces(spread(unread, 1), 7):
        height, width = own.shape
        is_sliver = own.sum(axis=int(height > width)).max() <= 4 and max(height, width) > 16
        if (own & unread[window]).sum() < _LEAST_MARK or (
            is_sliver and min(height, width) < 5 + max(height, width) / 10
        ):
            continue
        if height > 16 and width < 1.5 * height and own.mean() < 0.9:
            # Larger letters stand further apart.
            solid[window[0], widened(window, min(height // 6, 12))[1]] = True
        elif min(height, width) > 16 and own.mean() > 0.3:
            # A photograph has parts as pale as the paper.
            solid[window] = True
        else:
            solid[window] |= own
    blanked = spread(solid, 1, 6)
    # A line that stays does not cut a signature in two.
    count = sum(1 for _ in pieces(blanked | (cells_of(lines, unread) & closed(blanked, 2, 0))))
    return blanked | spread(unread & spread(blanked, 3), 2), count


def shade(canvas: Image.Image, scale: int, unread: Mask) -> None:
    """A large, dense area gets a rectangle a little off its background, which shows that something was there."""
    coarse = unread[::2, ::2]
    rectangles = []
    for (rows, columns), _ in pieces(closed(coarse, 3), _LEAST_SHADED // 2):
        if min(coarse[rows, columns].shape) * 2 >= _LEAST_SHADED and coarse[rows, columns].mean() > 0.45:
            box = [side * 2 * scale for side in (columns.start, rows.start, columns.stop, rows.stop)]
            under = np.array(canvas.getpixel((box[0], box[1])))
            rectangles.append((box, tuple((under + (128 - under) // 6).tolist())))
    for box, colour in rectangles:
        ImageDraw.Draw(canvas).rectangle(box, fill=colour)
