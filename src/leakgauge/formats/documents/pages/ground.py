"""Tells a picture's plain lines and backgrounds from all that could say something.

Nothing is erased. The page is drawn anew from one paper colour, flat boxes and straight lines, so what is too faint to
be noticed here is gone as well. Whatever else differs from that drawing is reported as blanked.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from leakgauge.formats.documents.pages.ground_areas import gather, shade
from leakgauge.formats.documents.pages.ground_fills import (
    Fill,
    as_fill,
    region_windows,
    standing_apart,
    without_barcodes,
)
from leakgauge.formats.documents.pages.ground_lines import Line, find_dashed, find_lines, rules
from leakgauge.formats.documents.pages.ground_survey import (
    Mask,
    Survey,
    Window,
    distance,
    spread,
    survey,
    typical,
    widened,
)
from leakgauge.formats.documents.pages.page import Box, Pixels

_RIM = 6


class Plain(NamedTuple):
    picture: Pixels
    blanked: Mask
    """For each pixel, whether it lies in an area that was blanked."""
    areas: int


def keep_plain(picture: Pixels, dpi: float, read: Sequence[Box] = ()) -> Plain:
    """Inside the boxes of the words that were `read`, and nowhere else, the picture's own ink stays."""
    if (picture[1:] == picture[:-1]).all() and (picture[0] == picture[0, 0]).all():
        return Plain(picture.copy(), np.zeros(picture.shape[:2], bool), 0)
    page = survey(picture, dpi)
    boxes = Image.new("1", picture.shape[1::-1])
    for box in read:
        ImageDraw.Draw(boxes).polygon(box.corners, fill=1)
    words = np.asarray(boxes)
    near_words = spread(words[:: page.scale, :: page.scale], 2)

    fills, hollows = _fills(page, near_words)
    lines, unread = _lines_and_rest(page, fills, near_words)
    if len(plain := standing_apart(fills, unread)) < len(fills):
        fills = plain
        lines, unread = _lines_and_rest(page, fills, near_words)

    canvas = _drawn(page, fills, page.scale)
    if unread.any():
        _draw_frames(canvas, page, fills, hollows, unread, near_words)
    blanked, areas = gather(unread)
    if areas:
        shade(canvas, page.scale, unread)
    drawing = np.array(canvas)
    for line in lines:
        line.draw(drawing, page)
    if read:
        _copy_words(drawing, page, words)
    blanked = blanked.repeat(page.scale, axis=1).repeat(page.scale, axis=0)[: len(words), : words.shape[1]]
    return Plain(drawing, blanked & ~words, areas)


def _fills(page: Survey, read: Mask) -> tuple[list[Fill], list[tuple[int, Window]]]:
    """The boxes that differ from what lies beneath them, and the regions that do not."""
    fills, hollows = [], []
    beneath = _drawn(page, [], 1)
    for region, window in region_windows(page):
        own = page.regions[window] == region
        x = int(own[0].argmax()) + window[1].start
        under = np.array(beneath.getpixel((x, window[0].start)), np.uint8)
        if page.bare[window[0].start, x] and not fills:
            continue
        if distance(typical(page.cells[window][own]), under) <= max(4, page.noise / 2):
            hollows.append((region, window))
        elif (fill := as_fill(page, region, window, read)) and fill.length >= 12 and fill.length * fill.breadth >= 80:
            fill.draw(ImageDraw.Draw(beneath))
            fills.append(fill)
    return without_barcodes(fills), hollows


def _lines_and_rest(page: Survey, fills: list[Fill], read: Mask) -> tuple[list[Line], Mask]:
    contrast = distance(page.cells, np.asarray(_drawn(page, fills, 1)))
    ink = (contrast > page.noise) & ~_smooth(page, fills)
    known = _outlines(page, fills, 1.5, 1)
    lines = rules(find_lines(contrast, ink, read), ink & ~read & ~known, known)
    for line in lines:
        line.mark(known)
    # Blur and compression leave faint ripples beside sharp edges.
    ripples = spread(known | read, 4) & (contrast < spread(contrast, 5) // 4)
    unread = ink & ~spread(known, 1) & ~read & ~ripples
    fallen = [line.stands_in(unread) for line in lines]
    for line in compress(lines, fallen):
        line.mark(unread)
    lines, known = [line for line, fell in zip(lines, fallen, strict=True) if not fell], np.zeros_like(known)
    dashed = find_dashed(contrast, unread)
    for line in dashed:
        line.mark(known)
    return lines + dashed, unread & ~spread(known, 1)


def _smooth(page: Survey, fills: list[Fill]) -> Mask:
    """The cells that only light or a gradient makes differ from the drawing."""
    smooth = page.bare.copy()
    for fill in fills:
        smooth[fill.window] |= page.regions[fill.window] == fill.region
    return smooth


def _drawn(page: Survey, fills: list[Fill], scale: int) -> Image.Image:
    canvas = Image.new("RGB", (page.cells if scale == 1 else page.picture).shape[1::-1], tuple(page.paper.tolist()))
    for fill in fills:
        fill.draw(ImageDraw.Draw(canvas), scale)
    return canvas


def _outlines(page: Survey, fills: list[Fill], beyond: float, reach: int) -> Mask:
    mask = Image.new("1", page.bare.shape[::-1])
    for fill in fills:
        points = fill.grown(beyond)
        ImageDraw.Draw(mask).line([*points, points[0]], fill=1)
    return spread(np.asarray(mask), reach)


def _draw_frames(
    canvas: Image.Image, page: Survey, fills: list[Fill], hollows: list[tuple[int, Window]], unread: Mask, read: Mask
) -> None:
    """Takes check boxes, small frames and round corners out of `unread`: they only hug a box's outline."""
    found = (as_fill(page, *hollow, read) for hollow in hollows if unread[widened(hollow[1], 3)].any())
    boxes = [one for one in found if one and one.breadth >= 4 and one.squareness > (0.9 if one.length > 50 else 0.94)]
    if not (boxes := boxes + fills):
        return
    labels, _ = ndimage.label(spread(unread, 1, 2))
    rims = unread & ~np.isin(labels, np.unique(labels[unread & ~_outlines(page, boxes, 2, 2)]))
    for box in boxes:
        around = widened(box.window, _RIM)
        if len(colours := page.cells[around][rims[around]]) >= 8:
            strength = distance(colours, box.colour)
            colour, points = typical(colours[strength >= np.quantile(strength, 0.7)]), box.grown(2.3, page.scale)
            ImageDraw.Draw(canvas).line([*points, points[0]], fill=tuple(colour.tolist()), width=page.scale)
    unread &= ~rims


def _copy_words(drawing: Pixels, page: Survey, words: Mask) -> None:
    """The paper between the letters stays the drawing's, so that a box is no patch of noise."""
    for top in range(0, len(words), 256):
        new, old = (one[top : top + 256].reshape(-1, 3) for one in (drawing, page.picture))
        inside = np.flatnonzero(words[top : top + 256])
        inked = inside[distance(old[inside], new[inside]) > page.noise]
        new[inked] = old[inked]
