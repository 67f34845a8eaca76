"""Finds the thin straight lines that run across or down a page, and draws them anew."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from leakgauge.formats.documents.pages.ground_survey import Floats, Mask, Survey, distance, spread
from leakgauge.formats.documents.pages.page import Pixels

_SHORTEST = 10
_LONG = 100
_THICKEST = 6
_SLENDER = 45
"""No letter's stroke is so many times as long as it is thick."""


class Line(NamedTuple):
    """An upright line is given as it lies in the transposed picture."""

    upright: bool
    columns: NDArray[np.intp]
    middles: Floats
    thickness: float

    @property
    def is_long(self) -> bool:
        return len(self.columns) >= max(_LONG, _SLENDER * min(self.thickness, 5))

    def band(self, shape: tuple[int, ...], reach: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """An index of the cells along the line, with one row for each distance from its middle."""
        rows = self.middles.round().astype(np.intp) + np.arange(-reach, reach + 1)[:, None]
        rows = rows.clip(0, shape[self.upright] - 1)
        return (self.columns, rows) if self.upright else (rows, self.columns)

    def mark(self, mask: Mask) -> None:
        mask[self.band(mask.shape, int(self.thickness / 2 + 0.5))] = True

    def ends_on(self, mask: Mask) -> int:
        near = mask[self.band(mask.shape, 2)]
        return int(near[:, :3].any()) + int(near[:, -3:].any())

    def draw(self, canvas: Pixels, page: Survey) -> None:
        """Its colour and thickness are medians along its whole length, so nothing that crosses it is drawn."""
        picture, scale = page.picture, page.scale
        if self.upright:
            picture, canvas = picture.swapaxes(0, 1), canvas.swapaxes(0, 1)
        x = np.arange(self.columns[0] * scale, min((self.columns[-1] + 1) * scale, picture.shape[1]))
        middles = (np.interp((x + 0.5) / scale - 0.5, self.columns, self.middles) + 0.5) * scale - 0.5
        reach = int((self.thickness / 2 + 1) * scale)
        y = (middles.round().astype(int) + np.arange(-reach, reach + 1)[:, None]).clip(0, len(picture) - 1)
        some = slice(None, None, 1 + len(x) // 64)
        seen, under = (np.median(one[y[:, some], x[some]], axis=1).astype(np.uint8) for one in (picture, canvas))
        strength = distance(seen, under).astype(float)
        if strength.max() <= page.noise / 2:
            return
        strength[strength < strength.max() / 4] = 0
        if np.ptp(middles) < 0.5:
            middles = y[reach] + np.average(np.arange(-reach, reach + 1), weights=strength)
        cover = (strength.sum() / strength.max() / 2 + 0.5 - np.abs(y - middles)).clip(0, 1)[..., None]
        canvas[y, x] = (canvas[y, x] * (1 - cover) + seen[strength.argmax()] * cover).round()


def find_lines(contrast: Pixels, ink: Mask, read: Mask) -> list[Line]:
    across = _lines(contrast, ink, read, upright=False)
    return [*across, *_lines(*(np.ascontiguousarray(one.T) for one in (contrast, ink, read)), upright=True)]


def rules(lines: list[Line], ink: Mask, edges: Mask) -> list[Line]:
    """Those that are no part of a letter: long ones, those between them or boxes' `edges`, and lone underlines."""
    kept, held, short = [line for line in lines if line.is_long], edges.copy(), [x for x in lines if not x.is_long]
    for line in kept:
        line.mark(held)
    for _ in range(2):
        joined = [line.ends_on(held) == 2 for line in short]
        for line in (line for line, is_joined in zip(short, joined, strict=True) if is_joined):
            line.mark(held)
            kept.append(line)
        short = [line for line, is_joined in zip(short, joined, strict=True) if not is_joined]
    rest = ink & ~spread(held, 1)
    for line in short:
        own = int(line.thickness / 2 + 1.5)
        reach = own + (min(len(line.columns) // 2, 30) if line.upright else 3)
        near = rest[line.band(ink.shape, reach)]
        near[reach - own : reach + own + 1] = False
        touched = near.any(axis=0)
        is_crossed_only = len(touched) >= 50 and touched.mean() < 0.4 and not (touched[:4].any() or touched[-4:].any())
        if not touched.any() or (is_crossed_only and not line.upright and len(touched) > 30 * line.thickness):
            kept.append(line)
    return kept


def _lines(contrast: Pixels, ink: Mask, read: Mask, *, upright: bool) -> Iterator[Line]:
    core = ink & (contrast > spread(contrast, 1, 0) // 3)
    thin = core & ~spread(~spread(~core, _THICKEST // 2, 0), _THICKEST // 2, 0)
    runs = spread(~spread(~thin, 0, 3), 0, 3)
    # What crosses a line leaves a gap in it, in which the line may step into the next row.
    bridges = spread(runs, 1, 8) & core & ~thin
    labels, _ = ndimage.label(runs | bridges & ~spread(~spread(runs, 1, 8), 0, 8), np.ones((3, 3)))
    for label, window in enumerate(ndimage.find_objects(labels), 1):
        if window[1].stop - window[1].start < _SHORTEST:
            continue
        own = (labels[window] == label) & runs[window]
        if own.shape[1] < _LONG / 2 and read[window][own].all():
            continue
        if (line := _fitted(own * contrast[window], window[0].start, window[1].start)) and not _is_bar(line, core):
            yield _lengthened(line, ink)._replace(upright=upright)


def _fitted(weights: Pixels, top: int, left: int) -> Line | None:
    totals = weights.sum(axis=0, dtype=float)
    x = np.flatnonzero(totals)
    if len(x) < _SHORTEST:
        return None
    y, half = np.arange(len(weights)) @ weights[:, x] / totals[x], len(x) // 2
    slope = np.median((y[half : 2 * half] - y[:half]) / (x[half : 2 * half] - x[:half]))
    curve = np.array([slope, np.median(y - slope * x)])
    for tolerance in (2, 1, 0.7):
        near = np.abs(np.polyval(curve, x) - y) < tolerance
        if near.mean() < 0.5 or abs(slope) > 0.2:
            return None
        if np.ptp(y[near]) > 0.01:
            # Paper that does not lie flat bends a long line a little.
            curve = np.polyfit(x[near], y[near], 2 if len(x) > 2 * _LONG else 1)
    columns = np.arange(x[near][0], x[near][-1] + 1)
    if len(columns) < _SHORTEST or near.sum() < 0.5 * len(columns) or (len(x) < _LONG and near.mean() < 0.75):
        return None
    thickness = float(np.median(totals[x] / weights.max(axis=0)[x]))
    if len(columns) < 6 * thickness:
        return None
    return Line(False, columns + left, np.polyval(curve, columns) + top, thickness)


def _lengthened(line: Line, ink: Mask) -> Line:
    """Into the corners, where it was too thick to be found."""
    columns = np.arange(max(0, line.columns[0] - 4), min(ink.shape[1], line.columns[-1] + 5))
    longer = line._replace(columns=columns, middles=np.interp(columns, line.columns, line.middles))
    gaps = columns[~ink[longer.band(ink.shape, 0)][0]]
    keep = (columns > gaps[gaps < line.columns[0]].max(initial=-1)) & (
        columns < gaps[gaps > line.columns[-1]].min(initial=ink.shape[1])
    )
    return longer._replace(columns=columns[keep], middles=longer.middles[keep])


def _is_bar(line: Line, ink: Mask) -> bool:
    """Of a barcode, that is: several others run close beside it."""
    reach = int(12 + 5 * line.thickness)
    solid = ink[line.band(ink.shape, reach)].mean(axis=1) > 0.85
    sides = solid[reach:], solid[reach::-1]
    return any((side[1:] & ~side[:-1]).sum() >= 2 and side.mean() > 0.4 for side in sides) or (
        (solid[1:] & ~solid[:-1]).sum() >= 6
    )
