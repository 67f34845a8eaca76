"""Lays the ink of chosen words on a picture, and of no other character."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np
from PIL import Image, ImageDraw

from leakgauge.formats.documents.colours import LEAST_CONTRAST, blend
from leakgauge.formats.documents.pages.page import Colour, Pixels
from leakgauge.formats.documents.pdf.characters import Character, box_of
from leakgauge.formats.documents.pdf.sight import Sight

_GOOD_CONTRAST = 120
_FEWEST_BARS = 10
_MOST_COLOURS = 255 - 4**3
"""Further ones are rounded, so that all can be numbered in a byte."""


def lay_ink(picture: Pixels, sight: Sight, words: Iterable[Sequence[Character]]) -> None:
    runs = [list(run) for word in words for _, run in groupby(word, lambda one: (one.fill, one.font))]
    chosen = {one for run in runs for one in run}
    for layer, ink in sight.inks:
        own = [run for run in runs if any(one.drawing in layer for one in run)]
        if not own:
            continue
        palette: dict[Colour, int] = {}
        pen = ImageDraw.Draw(numbers := Image.new("L", ink.shape[::-1]))
        for run in own:
            red, green, blue = colour = colour_on(picture, sight.bare, run)
            if len(palette) >= _MOST_COLOURS and colour not in palette:
                colour = red & 0xC0, green & 0xC0, blue & 0xC0
            number = palette.setdefault(colour, len(palette) + 1)
            pen.polygon(box_of(run).corners, fill=number)
        for letters in layer.values():
            for one in letters:
                if one not in chosen:
                    box = box_of([one])
                    pen.polygon((box if one in sight.hidden else one.ink).corners, fill=0)
        inked = np.flatnonzero(ink > 0)
        found = np.asarray(numbers).ravel()[inked]
        rows, columns = np.divmod(inked[found > 0], ink.shape[1])
        share = ink[rows, columns, None] / np.float32(255)
        colours = np.array(list(palette), np.float32)[found[found > 0] - 1]
        picture[rows, columns] = np.rint(share * colours + (1 - share) * picture[rows, columns])


def is_barcode(sight: Sight, word: Sequence[Character]) -> bool:
    """Whether its font draws it as bars, which may say more than its letters do."""
    rows, columns = zip(*(one.region for one in word), strict=True)
    window = tuple(slice(min(one.start for one in own), max(one.stop for one in own)) for own in (rows, columns))
    ink = next((ink[window] > 127 for layer, ink in sight.inks if word[0].drawing in layer), np.zeros((0, 0), bool))
    ink = ink.T if word[0].ink.angle % 180 == 90 else ink
    bars = ink[len(ink) // 8 : len(ink) * 3 // 4]
    return len(bars) > 3 and bool((bars == bars[0]).mean() > 0.99 and np.diff(bars[0]).sum() > 2 * _FEWEST_BARS)


def colour_on(picture: Pixels, original: Pixels, letters: Sequence[Character]) -> Colour:
    """Their own, unless it would no longer stand out now that its ground is blanked."""
    one = letters[len(letters) // 2]
    *fill, opacity = one.fill
    if not picture[one.region].size:
        return 0, 0, 0
    ground, before = (tuple(pixels[one.region].mean(axis=(0, 1)).tolist()) for pixels in (picture, original))
    red, green, blue = colour = blend(fill, ground, opacity / 255)
    contrast, earlier = (max(abs(a - b) for a, b in zip(colour, its, strict=True)) for its in (ground, before))
    if contrast < max(min(0.8 * earlier, _GOOD_CONTRAST), LEAST_CONTRAST / 2):
        return (0, 0, 0) if sum(ground) > 3 * 110 else (255, 255, 255)
    return round(red), round(green), round(blue)
