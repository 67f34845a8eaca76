"""Finds the smooth regions that are boxes: shaded cells, banners, bars, and the insides of frames."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull

from leakgauge.formats.documents.pages.ground.survey import Floats, Mask, Survey, Window, pieces, spread, typical
from leakgauge.formats.documents.pages.page import Pixels

TALLEST_LETTER = 350


class Fill(NamedTuple):
    region: int
    window: Window
    outline: Floats
    """Convex, so it cannot trace a letter or a face. It runs through the region's outermost cells."""
    colour: Pixels
    breadth: float
    length: float
    squareness: float
    """The share that it covers of the least rectangle around it."""

    def grown(self, by: float, scale: int = 1) -> list[tuple[float, float]]:
        sides = np.roll(self.outline, -1, axis=0) - self.outline
        after = sides[:, ::-1] * (1, -1) / np.hypot(*sides.T)[:, None]
        before = np.roll(after, 1, axis=0)
        mitres = (before + after) / np.maximum(1 + (before * after).sum(axis=1), 0.5)[:, None]
        return [(round(x), round(y)) for x, y in (self.outline + 0.5 + by * mitres) * scale - 0.5]

    def draw(self, canvas: ImageDraw.ImageDraw, scale: int = 1) -> None:
        canvas.polygon(self.grown(1.5 - 0.4 / scale, scale), fill=tuple(self.colour.tolist()))


def outlines(page: Survey, fills: list[Fill], beyond: float, reach: int) -> Mask:
    mask = Image.new("1", page.bare.shape[::-1])
    for fill in fills:
        points = fill.grown(beyond)
        ImageDraw.Draw(mask).line([*points, points[0]], fill=1)
    return spread(np.asarray(mask), reach)


def region_windows(page: Survey) -> list[tuple[int, Window]]:
    """Of the regions that are large enough to be a box, the largest first."""
    sizes = np.bincount(page.regions.ravel())
    windows = ndimage.find_objects(page.regions)
    found = [(int(index) + 1, windows[index]) for index in np.flatnonzero(sizes[1:] >= 25)]
    return sorted(found, key=lambda one: -page.regions[one[1]].size)


def as_fill(page: Survey, region: int, window: Window, read: Mask) -> Fill | None:
    own = page.regions[window] == region
    rows = np.flatnonzero(own.any(axis=1))
    firsts, lasts = own.argmax(axis=1)[rows], own.shape[1] - 1 - own[:, ::-1].argmax(axis=1)[rows]
    points = np.column_stack([np.r_[firsts, lasts], np.r_[rows, rows]]).astype(float)
    if min(own.shape) < 3 or (lasts - firsts).max() < 2:
        return None
    hull = ConvexHull(points)
    outline = points[hull.vertices]
    sides = np.roll(outline, -1, axis=0) - outline
    lengths = np.hypot(*sides.T)
    ways = sides / lengths[:, None]
    along, across = np.ptp(outline @ ways.T, axis=0), np.ptp(outline @ (ways[:, ::-1] * (1, -1)).T, axis=0)
    best = (along * across).argmin()
    breadth, length = sorted((along[best], across[best]))
    squareness = hull.volume / (breadth * length)
    # A sheet photographed at a slant is no true rectangle, and blur rounds a check box.
    may_be_letter = 20 < length < min(TALLEST_LETTER, 3 * breadth)
    if squareness < (0.93 if may_be_letter else 0.8 if length > 20 else 0.85):
        return None
    if 20 < length < TALLEST_LETTER and np.abs(ways[best]).min() > 0.14:
        return None
    if may_be_letter and (length < 100 or squareness < 0.985) and (own | read[window]).sum() < 0.7 * hull.volume:
        return None
    steps, closed = np.linspace(0, lengths.sum(), 200), np.vstack([outline, outline[:1]])
    x, y = (np.interp(steps, np.r_[0, lengths.cumsum()], axis).round().astype(int) for axis in closed.T)
    if spread(own | read[window], 2 + int(breadth / 100))[y, x].mean() < (0.92 if may_be_letter else 0.8):
        return None
    inside = np.flatnonzero(own)
    y, x = np.divmod(inside[:: 1 + len(inside) // 500], own.shape[1])
    colours, slopes = page.cells[window][y, x], np.column_stack([x, y, np.ones_like(x)])
    if np.quantile(np.abs(slopes @ np.linalg.lstsq(slopes, colours.astype(float))[0] - colours), 0.9) > page.noise + 4:
        return None
    corner = np.array([window[1].start, window[0].start])
    return Fill(region, window, outline + corner, typical(colours), breadth, length, squareness)


def as_fills(page: Survey, region: int, window: Window, read: Mask) -> list[Fill]:
    """A table's shaded first row and column are one region, which is cut up if it is too wide for a letter."""
    if fill := as_fill(page, region, window, read):
        return [fill] if fill.length >= 12 and fill.length * fill.breadth >= 80 else []
    own = page.regions[window] == region
    height, width = own.shape
    if height < 10 or width < np.clip(2 * height, 200, 450):
        return []
    cut = 1 + int(np.abs(np.diff(own.sum(axis=1))).argmax())
    parts = []
    for top, band in (0, own[:cut]), (cut, own[cut:]):
        for (rows, columns), _ in islice(pieces(band, 5), 5):
            down, across = window[0].start + top, window[1].start
            part = slice(rows.start + down, rows.stop + down), slice(columns.start + across, columns.stop + across)
            parts.append(as_fill(page, region, part, read))
    return list(filter(None, parts)) if all(parts) and len(parts) <= 3 else []
