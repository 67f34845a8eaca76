"""Tells a picture's plain lines and backgrounds from all that could say something.

Nothing is erased. The page is drawn anew from one paper colour, flat boxes and straight lines, so what is too faint to
be noticed here is gone as well. Whatever else differs from that drawing is reported as blanked.

`survey` cuts a reduced copy into smooth regions. `fills`, `lines` and `marks` find what is plain in it, `letters` takes
back what together could spell something, and `areas` counts the rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from leakgauge.formats.documents.pages.ground.areas import gather, shade
from leakgauge.formats.documents.pages.ground.fills import Fill, as_fills, outlines, region_windows
from leakgauge.formats.documents.pages.ground.letters import (
    is_in_barcode,
    standing_apart,
    without_letters,
    without_strokes,
)
from leakgauge.formats.documents.pages.ground.lines import Line, cells_of, find_dashed, find_lines, rules, split
from leakgauge.formats.documents.pages.ground.marks import draw_bullets, draw_frames, draw_rings
from leakgauge.formats.documents.pages.ground.survey import Mask, Survey, Window, distance, spread, survey, typical
from leakgauge.formats.documents.pages.page import Box, Pixels

_STRONGEST_SHOW_THROUGH = 48
_STRIP = 256
"""Rows of pixels that are copied at a time, to save memory."""


class Plain(NamedTuple):
    picture: Pixels
    blanked: Mask
    """For each pixel, whether it lies in an area that was blanked."""
    areas: int


def keep_plain(picture: Pixels, dpi: float, read: Sequence[Box] = ()) -> Plain:
    """Inside the boxes of the words that were `read`, and nowhere else, the picture's own ink stays."""
    is_one_colour = (picture[1:] == picture[:-1]).all() and (picture[0] == picture[0, 0]).all()
    if is_one_colour:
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
    unread &= ~draw_rings(canvas, page, unread)
    unread &= ~draw_frames(canvas, page, fills, hollows, unread, near_words)
    unread &= ~draw_bullets(canvas, page, unread)
    lines = without_strokes(page, lines, hollows, unread, near_words)
    blanked, areas = gather(unread, lines)
    if areas:
        shade(canvas, page.scale, unread)
    drawing = np.empty(picture.shape, np.uint8)
    for top in range(0, len(drawing), _STRIP):
        drawing[top : top + _STRIP] = np.asarray(canvas.crop((0, top, canvas.width, min(top + _STRIP, canvas.height))))
    canvas.close()
    for line in lines:
        line.draw(drawing, page)
    for box in read:
        _copy_word(drawing, page, box)
    blanked = blanked.repeat(page.scale, axis=1).repeat(page.scale, axis=0)[: len(words), : words.shape[1]]
    return Plain(drawing, blanked & ~words, areas)


def _fills(page: Survey, read: Mask) -> tuple[list[Fill], list[tuple[int, Window]]]:
    """The boxes that differ from what lies beneath them, and the regions that do not."""
    fills: list[Fill] = []
    hollows = []
    beneath = _drawn(page, [], 1)
    for region, window in region_windows(page):
        x = int((page.regions[window][0] == region).argmax()) + window[1].start
        under = np.array(beneath.getpixel((x, window[0].start)), np.uint8)
        if page.bare[window[0].start, x] and not fills:
            continue
        if distance(typical(page.cells[window][page.regions[window] == region]), under) <= max(4, page.noise / 2):
            hollows.append((region, window))
            continue
        found = as_fills(page, region, window, read)
        if not found and page.bare[window[0].start, x]:
            # The sheet cannot be drawn on its desk, so the desk goes.
            fills, beneath = [], _drawn(page, [], 1)
        for fill in found:
            fill.draw(ImageDraw.Draw(beneath))
            fills.append(fill)
    return without_letters([fill for fill in fills if not is_in_barcode(page, fill)], read.shape), hollows


def _lines_and_rest(page: Survey, fills: list[Fill], read: Mask) -> tuple[list[Line], Mask]:
    """The rest is the ink that no box, line or word accounts for."""
    contrast = distance(page.cells, np.asarray(_drawn(page, fills, 1)))
    ink = (contrast > page.noise) & ~_smooth(page, fills)
    known = outlines(page, fills, 1.5, 1)
    lines = rules(find_lines(contrast, ink, read), ink & ~read & ~known, known)
    known |= cells_of(lines, known)
    # Blur and compression leave faint ripples beside sharp edges.
    ripples = contrast < spread(contrast, 4) // 4
    unread = ink & ~spread(known, 1) & ~read & ~ripples
    in_ink, lines = split(lines, lambda line: line.stands_in(unread))
    unread |= cells_of(in_ink, unread)
    dashed = find_dashed(contrast, unread)
    return lines + dashed, unread & ~spread(cells_of(dashed, unread), 1)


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


def _copy_word(drawing: Pixels, page: Survey, box: Box) -> None:
    """The paper between the letters stays the drawing's, without its noise or the print that shows through it."""
    corners = np.array(box.corners)
    left, top = corners.min(axis=0).clip(0).astype(int)
    right, bottom = (corners.max(axis=0) + 1).clip(0).astype(int)
    new, old = drawing[top:bottom, left:right], page.picture[top:bottom, left:right]
    if not new.size:
        return
    inside = Image.new("1", new.shape[1::-1])
    ImageDraw.Draw(inside).polygon((corners - (left, top)).ravel().tolist(), fill=1)
    contrast = distance(old, new) * np.asarray(inside)
    inked = contrast > max(page.noise, min(int(contrast.max()) // 5, _STRONGEST_SHOW_THROUGH))
    new[inked] = old[inked]
