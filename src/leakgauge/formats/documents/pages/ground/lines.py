"""Finds the thin straight lines that run across or down a page, and draws them anew."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leakgauge.formats.documents.pages.ground.survey import (
    Floats,
    Mask,
    Survey,
    closed,
    distance,
    pieces,
    spread,
    widened,
)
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
    dashed: bool = False

    @property
    def is_long(self) -> bool:
        return len(self.columns) >= max(_LONG, _SLENDER * min(self.thickness, 5))

    def band(self, shape: tuple[int, ...], reach: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """An index of the cells along the line, with one row for each distance from its middle."""
        rows = self.middles.round().astype(np.intp) + np.arange(-reach, reach + 1)[:, None]
        rows = rows.clip(0, shape[self.upright] - 1)
        return (self.columns, rows) if self.upright else (rows, self.columns)

    def reaching(self, further: int, within: Mask) -> "Line":
        first, last = self.columns[[0, -1]]
        columns = np.arange(max(0, first - further), min(within.shape[not self.upright], last + further + 1))
        slope = (self.middles[-1] - self.middles[0]) / (last - first)
        beyond = slope * (columns - columns.clip(first, last))
        return self._replace(columns=columns, middles=np.interp(columns, self.columns, self.middles) + beyond)

    def mark(self, mask: Mask) -> None:
        mask[self.band(mask.shape, int(self.thickness / 2 + 0.5))] = True

    def joins(self, mask: Mask) -> bool:
        """Whether both its ends touch the mask."""
        near = mask[self.band(mask.shape, 2)]
        return bool(near[:, :3].any() and near[:, -3:].any())

    def stands_in(self, unread: Mask) -> bool:
        """With unread ink all along it, it is a barcode's last bar or a part of a photograph."""
        return bool((unread[self.band(unread.shape, 20)].mean(axis=1) > 0.9).sum() >= 5)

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
        middle = np.mean if self.dashed else np.median
        seen, under = (middle(one[y[:, some], x[some]], axis=1).astype(np.uint8) for one in (picture, canvas))
        strength = distance(seen, under).astype(float)
        if strength.max() <= page.noise / 2:
            return
        strength[strength < strength.max() / 4] = 0
        if np.ptp(middles) < 0.5:
            middles = y[reach] + np.average(np.arange(-reach, reach + 1), weights=strength)
        cover = (strength.sum() / strength.max() / 2 + 0.5 - np.abs(y - middles)).clip(0, 1)[..., None]
        canvas[y, x] = (canvas[y, x] * (1 - cover) + seen[strength.argmax()] * cover).round()


def split(lines: list[Line], test: Callable[[Line], bool]) -> tuple[list[Line], list[Line]]:
    """Those that pass, and the others."""
    passed: list[Line] = []
    others: list[Line] = []
    for line in lines:
        (passed if test(line) else others).append(line)
    return passed, others


def cells_of(lines: Iterable[Line], like: Mask) -> Mask:
    cells = np.zeros_like(like)
    for line in lines:
        line.mark(cells)
    return cells


def find_lines(contrast: Pixels, ink: Mask, read: Mask) -> list[Line]:
    across = _lines(contrast, ink, read, upright=False)
    return [*across, *_lines(contrast.T.copy(), ink.T.copy(), read.T.copy(), upright=True)]


def find_dashed(contrast: Pixels, unread: Mask) -> list[Line]:
    """They are drawn as paler, whole lines, since the gaps could spell something."""
    if unread.sum() < _LONG / 4:
        return []
    lines, marks, nothing = [], contrast * unread, np.zeros_like(unread)
    for upright in (False, True):
        joined = closed(np.ascontiguousarray(marks.T) if upright else marks, 0, 4)
        joined *= ~spread(~spread(joined == 0, 2, 0), 4, 2)
        found = _lines(joined, joined > 0, nothing.T if upright else nothing, upright=upright, shortest=_LONG // 2)
        for line in found:
            near = unread[line.band(unread.shape, 5)]
            if near[4:7].any(axis=0).mean() < 0.97 and near[[0, 1, -2, -1]].mean() < 0.1:
                lines.append(line._replace(dashed=True))
    return lines


def rules(lines: list[Line], ink: Mask, edges: Mask) -> list[Line]:
    """Those that are no part of a letter: long ones, those between them or boxes' `edges`, and lone underlines."""
    kept, short = split(lines, lambda line: line.is_long)
    held = edges | cells_of(kept, edges)
    for _ in range(2):
        joined, short = split(short, partial(Line.joins, mask=held))
        held |= cells_of(joined, held)
        kept += joined
    rest = ink & ~spread(held, 1)
    return kept + [line for line in short if _stands_alone(line, rest)]


def _stands_alone(line: Line, ink: Mask) -> bool:
    """A line to sign on may be crossed, but unlike a letter's stroke not at its ends."""
    length, own = len(line.columns), int(line.thickness / 2 + 1.5)
    reach = own + (min(length // 2, 30) if line.upright else 4)
    near = ink[line.reaching(6, ink).band(ink.shape, reach)]
    goes_on = near[reach - own : reach + own + 1, [0, 1, -2, -1]].any()
    breadths = near[reach - own : reach + own + 1, 6:-6].sum(axis=0)
    if length < 30 and (line.upright or breadths.max(initial=0) > line.thickness + 2):
        return False  # It may be a 1.
    near[reach - own : reach + own + 1] = False
    touched = near.sum(axis=0) > 0
    if line.upright or length < max(_LONG / 2, 30 * line.thickness):
        return bool(near.sum() <= 2 and not goes_on and (line.thickness < 3 or length > 12 * line.thickness))
    return bool(touched.mean() < 0.5 and not touched[:10].any() and not touched[-10:].any())


def _lines(contrast: Pixels, ink: Mask, read: Mask, *, upright: bool, shortest: int = _SHORTEST) -> Iterator[Line]:
    core = ink & (contrast > spread(contrast, 1, 0) // 3)
    thin = core & closed(~core, _THICKEST // 2, 0)
    runs = ~closed(~thin, 0, 3)
    # What crosses a line leaves a gap in it, in which the line may step into the next row.
    joined = runs | (closed(spread(runs, 1, 0), 0, 8) & core & ~thin)
    found = np.zeros_like(ink)
    for window, piece in sorted(pieces(joined, shortest), key=lambda one: -one[1].shape[1]):
        own = piece & runs[window]
        if own.shape[1] < _LONG / 2:
            # Most short strokes are letters', and fitting them all would take long.
            around = widened(window, 4)[0], slice(window[1].start + 2, window[1].stop - 2)
            if read[window][own].all() or (core[around] & ~(read[around] | runs[around])).sum() > 0.3 * piece.sum():
                continue
        # Lines that a stroke joins are taken one after the other.
        for _ in range(4):
            line = _fitted((own & ~found[window]) * contrast[window], window[0].start, window[1].start)
            if not line or len(line.columns) < shortest or _is_bar(line, core):
                break
            line = _lengthened(line, core, thin)
            line.mark(found)
            yield line._replace(upright=upright)


def _fitted(weights: Pixels, top: int, left: int) -> Line | None:
    totals = weights.sum(axis=0, dtype=float)
    x = np.flatnonzero(totals)
    if len(x) < _SHORTEST:
        return None
    y, half = np.arange(len(weights)) @ weights[:, x] / totals[x], len(x) // 2
    slope = np.median((y[half : 2 * half] - y[:half]) / (x[half : 2 * half] - x[:half]))
    curve = np.array([slope, np.median(y - slope * x)])
    for tolerance in (2, 0.8):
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


def _lengthened(line: Line, ink: Mask, thin: Mask) -> Line:
    """Through what crosses it and into the corners, where it was too thick to be found."""
    first, last = line.columns[[0, -1]]
    longer = line.reaching(5 * len(line.columns) if len(line.columns) > 30 else 4, ink)
    columns, cells = longer.columns, longer.band(ink.shape, 1)
    gaps = columns[~ink[cells].any(axis=0)]
    keep = (columns > gaps[gaps < first].max(initial=-1)) & (columns < gaps[gaps > last].min(initial=ink.shape[1]))
    seen = np.r_[first, last, columns[keep & thin[cells][1]]]
    inked = np.r_[first, last, columns[ink[cells][1] & (columns >= seen.min() - 4) & (columns <= seen.max() + 4)]]
    keep &= (columns >= inked.min()) & (columns <= inked.max())
    return longer._replace(columns=columns[keep], middles=longer.middles[keep])


def _is_bar(line: Line, ink: Mask) -> bool:
    """Of a barcode, that is: several others run close beside it."""
    reach = int(12 + 5 * line.thickness)
    solid = ink[line.band(ink.shape, reach)].mean(axis=1) > 0.85
    sides = solid[reach:], solid[reach::-1]
    return any((side[1:] & ~side[:-1]).sum() >= 2 and side.mean() > 0.4 for side in sides) or (
        (solid[1:] & ~solid[:-1]).sum() >= 6
    )
