"""Boxes and lines that are plain alone can together be a letter or a barcode. These rules take them out again."""

from functools import partial

import numpy as np
from scipy import ndimage

from leakgauge.formats.documents.pages.ground.fills import TALLEST_LETTER, Fill
from leakgauge.formats.documents.pages.ground.lines import Line, cells_of, split
from leakgauge.formats.documents.pages.ground.survey import Mask, Survey, Window, distance, pieces, widened

_BROADEST_STROKE = 60


def without_letters(fills: list[Fill], shape: tuple[int, ...]) -> list[Fill]:
    """Boxes that nearly touch, and together are no box but as tall as they are wide, may be the parts of a letter."""
    small = [fill for fill in fills if fill.breadth < 1.5 * _BROADEST_STROKE and fill.length < TALLEST_LETTER]
    if len(small) < 2:
        return fills
    together, letters = np.zeros(shape, bool), np.zeros(shape, bool)
    for fill in small:
        together[widened(fill.window, 5)] = True
    for window, own in pieces(together):
        if own.shape[1] < 1.3 * own.shape[0] and own.mean() < 0.93:
            letters[window] |= own
    parts = {fill.region for fill in small if letters[fill.window].all()}
    return [fill for fill in fills if fill.region not in parts]


def is_in_barcode(page: Survey, fill: Fill) -> bool:
    """A barcode is many dark bars side by side, whose breadths and gaps are uneven, though within a few times."""
    (along, across), cells = fill.window, page.cells
    if along.stop - along.start < across.stop - across.start:
        along, across, cells = across, along, cells.swapaxes(0, 1)
    middle, reach = (along.start + along.stop) // 2, int(15 * (fill.breadth + 3))
    strip = cells[max(0, middle - 4) : middle + 4, max(0, across.start - reach) : across.stop + reach]
    dark = (distance(strip, fill.colour) < distance(strip, page.paper)).mean(axis=0) > 0.6
    runs = np.diff(np.flatnonzero(np.diff(np.r_[False, dark, False])))
    bars, gaps = runs[::2], runs[1::2]
    if len(bars) < 6 or distance(fill.colour, page.paper) < 60:
        return False
    is_uneven = all(np.quantile(one, 0.85) > 1.4 * np.quantile(one, 0.15) for one in (bars, gaps))
    return bool(
        is_uneven and np.quantile(runs, 0.8) <= 6 * np.quantile(runs, 0.2) and fill.breadth < 5 * np.median(bars)
    )


def standing_apart(fills: list[Fill], unread: Mask) -> list[Fill]:
    """A bar that falls is unread ink in turn, so the boxes are tried from one corner and then from the other."""
    unread, fallen = unread.copy(), set()
    ordered = sorted(fills, key=lambda fill: fill.window[0].start + fill.window[1].start)
    for fill in ordered + ordered[::-1]:
        if fill.region not in fallen and _stands_in(fill, unread):
            fallen.add(fill.region)
            unread[fill.window] |= _is_stroke(fill)
    return [fill for fill in fills if fill.region not in fallen]


def without_strokes(
    page: Survey, lines: list[Line], hollows: list[tuple[int, Window]], unread: Mask, read: Mask
) -> list[Line]:
    """Leaves out the straight stretches of outlined and very thin letters, and adds them to `unread`."""
    if not any(len(line.columns) < TALLEST_LETTER for line in lines):
        return lines
    glyphs, drawn = np.zeros_like(unread), np.zeros(unread.shape, np.uint8)
    for region, window in hollows:
        low, long = sorted(unread[window].shape)
        if 30 < long < min(TALLEST_LETTER, 3 * low) and not unread[window].any():
            own = (page.regions[window] == region) | read[window]
            glyphs[widened(window, 8)] |= own.mean() < 0.8 and ndimage.binary_fill_holes(own).mean() < 0.8
    for line in lines:
        drawn[line.band(drawn.shape, 1)] += 1
    corners = drawn > 1
    for _ in range(3):
        strokes, lines = split(lines, partial(_is_in_glyph, glyphs=glyphs, unread=unread, corners=corners))
        if not strokes:
            break
        unread |= cells_of(strokes, unread)
    return lines


def _is_in_glyph(line: Line, glyphs: Mask, unread: Mask, corners: Mask) -> bool:
    if len(line.columns) >= TALLEST_LETTER:
        return False
    if glyphs[line.band(glyphs.shape, 0)].all():
        return True
    cells = line.reaching(3, unread).band(unread.shape, 5)
    ink, joints = unread[cells], corners[cells]
    ends = slice(None, 8), slice(-8, None)
    turns = [ink[:, end].sum() >= 4 for end in ends]
    return any(turns) and all(turn or joints[:, end].any() for turn, end in zip(turns, ends, strict=True))


def _is_stroke(fill: Fill) -> bool:
    return fill.breadth < _BROADEST_STROKE and 2 * fill.breadth < fill.length < TALLEST_LETTER


def _stands_in(fill: Fill, unread: Mask) -> bool:
    """Among unread ink, a box may be a letter's stem, a barcode's bar or a photograph's window."""
    inner = unread[fill.window]
    if _is_stroke(fill):
        upright = inner.shape[0] > inner.shape[1]
        (along, across), ink = (fill.window, unread) if upright else (fill.window[::-1], unread.T)
        reach = int(fill.length if upright or fill.length < 100 else min(fill.length, 4 * fill.breadth))
        sides = ink[along, max(0, across.start - reach) : across.start], ink[along, across.stop : across.stop + reach]
        if any(side.any(axis=1).mean() > 0.6 for side in sides):
            return True
    around = unread[widened(fill.window, int(np.clip(fill.breadth * 1.5, 8, 60)))]
    share = (around.sum() - inner.sum()) / max(1, around.size - inner.size)
    return bool(share > (0.06 if fill.length < 3 * fill.breadth < 200 else 0.3))
