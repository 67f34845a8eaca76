"""A reduced copy of a picture, evenly lit, and cut into its smooth regions."""

import math
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from leakgauge.formats.documents.pages.page import Pixels

Mask = NDArray[np.bool]
Floats = NDArray[np.float64]
Window = tuple[slice, slice]
_T = TypeVar("_T", np.bool, np.uint8)

_CELLS_PER_INCH = 100
_MOST_CELLS = 4_000_000
_BLOCK = 12


class Survey(NamedTuple):
    """A cell is a square of pixels, about a hundredth of an inch wide. Lengths are in cells unless they say pixels."""

    picture: Pixels
    """At full size."""
    scale: int
    """Pixels along a cell's side."""
    cells: Pixels
    paper: Pixels
    """The colour of the largest region."""
    noise: int
    """Colours that are no further apart count as the same."""
    regions: NDArray[np.int32]
    """Each cell's region, or 0 at an edge."""
    bare: Mask
    """The cells of the largest region."""


def survey(picture: Pixels, dpi: float) -> Survey:
    scale = max(1, round(dpi / _CELLS_PER_INCH), math.ceil(math.sqrt(picture.size / 3 / _MOST_CELLS)))
    scale = min(scale, max(picture.shape[:2]))
    cells = _reduced(picture, scale)
    roughness = _strongest(spread(cells, 1) - ~spread(~cells, 1))
    noise = int(np.clip(3 * np.median(np.quantile(_blocks(roughness)[::2, ::2], 0.3, axis=2)), 6, 48))
    regions, _ = ndimage.label(roughness <= noise)
    sizes = np.bincount(regions[::2, ::2].ravel(), minlength=2)
    bare = regions == sizes[1:].argmax() + 1
    if not bare.any():
        return Survey(picture, scale, cells, np.full(3, 255, np.uint8), noise, regions, bare)
    paper = typical(cells[::3, ::3][bare[::3, ::3]] if sizes[1:].max() > 1000 and bare[::3, ::3].any() else cells[bare])
    light = _light(cells, bare)
    if np.abs(light - paper).max() > max(3, noise / 3):
        # A table's cells are regions of their own, and tell more of the light than the margins alone.
        for _ in range(2):
            alike = distance(_relit(cells, light, paper), paper) <= max(noise / 2, 8)
            light = _light(cells, bare | (alike & (regions > 0)))
        if paper.max() > 100:
            paper = np.quantile(light, 0.95, axis=(0, 1)).round().astype(np.uint8)
        picture = _relit(picture, light, paper)
        cells = _reduced(picture, scale)
    return Survey(picture, scale, cells, paper, noise, regions, bare)


def distance(one: Pixels, other: Pixels) -> Pixels:
    """Between colours, in the channel where they differ most."""
    if other.ndim == 1 and one.ndim == 3:
        other = np.tile(other, (one.shape[1], 1))  # numpy is slow over a last axis of three.
    return _strongest(np.maximum(one, other) - np.minimum(one, other))


def typical(colours: Pixels) -> Pixels:
    return np.asarray(np.median(colours[:: 1 + len(colours) // 2000], axis=0), np.uint8)


def spread(values: NDArray[_T], down: int, across: int | None = None) -> NDArray[_T]:
    """The greatest value within reach. It is many times faster than scipy's filter."""
    values = values.copy()
    for view, reach in ((values, down), (values.swapaxes(0, 1), down if across is None else across)):
        done = 0
        while step := min(done + 1, reach - done):
            before = view.copy(order="K")
            np.maximum(view[step:], before[:-step], out=view[step:])
            np.maximum(view[:-step], before[step:], out=view[:-step])
            done += step
    return values


def closed(values: NDArray[_T], down: int, across: int | None = None) -> NDArray[_T]:
    """With the gaps filled that are no more than twice the reach."""
    gaps = spread(np.asarray(~spread(values, down, across), values.dtype), down, across)
    return np.asarray(~gaps, values.dtype)


def pieces(mask: Mask, least: int = 0) -> Iterator[tuple[Window, Mask]]:
    """The connected parts that are at `least` so long. Empty rows and columns are skipped, which saves most time."""
    rows, columns = (np.flatnonzero(used | np.roll(used, 1)) for used in (mask.any(axis=1), mask.any(axis=0)))
    if not rows.size:
        return
    labels, _ = ndimage.label(mask[rows].take(columns, axis=1), np.ones((3, 3)))
    for label, (down, across) in enumerate(ndimage.find_objects(labels), 1):
        height, width = down.stop - down.start, across.stop - across.start
        if max(height, width) >= least:
            top, left = int(rows[down.start]), int(columns[across.start])
            yield (slice(top, top + height), slice(left, left + width)), labels[down, across] == label


def widened(window: Window, by: int) -> Window:
    rows, columns = (slice(max(0, one.start - by), one.stop + by) for one in window)
    return rows, columns


def _strongest(channels: Pixels) -> Pixels:
    return np.asarray(np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2]))


def _reduced(picture: Pixels, scale: int) -> Pixels:
    return np.asarray(Image.fromarray(picture).reduce(scale)) if scale > 1 else picture


def _blocks(values: Pixels) -> Pixels:
    padded = np.pad(values, [(0, -side % _BLOCK) for side in values.shape], mode="edge")
    rows, columns = (side // _BLOCK for side in padded.shape)
    return padded.reshape(rows, _BLOCK, columns, _BLOCK).swapaxes(1, 2).reshape(rows, columns, -1)


def _light(cells: Pixels, known: Mask) -> Floats:
    """The paper's colour in each block, taken from further away where none shows."""
    planes = [*(cells[..., channel] * known for channel in range(3)), known]
    sums = np.dstack([np.asarray(Image.fromarray(one.astype(np.float32)).reduce(_BLOCK), float) for one in planes])
    sums += 1e-2 * ndimage.gaussian_filter(sums, (1.5, 1.5, 0)) + 1e-5 * ndimage.gaussian_filter(sums, (8, 8, 0))
    sums += 1e-9 * sums.mean(axis=(0, 1))
    return np.asarray(sums[..., :3] / sums[..., 3:])


def _relit(picture: Pixels, light: Floats, paper: Pixels) -> Pixels:
    relit = np.empty_like(picture)
    for channel in range(3):
        gain = Image.fromarray(((paper[channel] + 1.0) / (light[..., channel] + 1)).astype(np.float32))
        height, width = picture.shape[:2]
        for top in range(0, height, 256):
            rows = picture[top : top + 256, :, channel]
            part = 0, gain.height * top / height, gain.width, gain.height * (top + len(rows)) / height
            gains = np.asarray(gain.resize((width, len(rows)), Image.Resampling.BILINEAR, part))
            relit[top : top + 256, :, channel] = np.minimum((rows + np.float32(1)) * gains - 0.5, 255).clip(0)
    return relit
