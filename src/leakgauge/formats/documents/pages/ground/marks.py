"""Draws the small shapes that say nothing, and returns the unread cells that they account for."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from leakgauge.formats.documents.pages.ground.fills import Fill, as_fill, outlines
from leakgauge.formats.documents.pages.ground.survey import (
    Mask,
    Survey,
    Window,
    distance,
    pieces,
    spread,
    typical,
    widened,
)
from leakgauge.formats.documents.pages.page import Pixels


def draw_frames(
    canvas: Image.Image, page: Survey, fills: list[Fill], hollows: list[tuple[int, Window]], unread: Mask, read: Mask
) -> Mask:
    """Check boxes, small frames and round corners, which do nothing but hug a box's outline."""
    rims = np.zeros_like(unread)
    found = (as_fill(page, *hollow, read) for hollow in hollows if unread[widened(hollow[1], 3)].sum() >= 8)
    if not (boxes := fills + [box for box in found if box and _is_no_letter(box)]) or not unread.any():
        return rims
    astray = unread & ~outlines(page, boxes, 2, 2)
    for window, own in pieces(spread(unread, 1, 2), 7):
        if (own & astray[window]).sum() <= (own & unread[window]).sum() // 20:
            rims[window] |= own & unread[window] & ~astray[window]
    for box in boxes:
        around = widened(box.window, 6)
        if len(colours := page.cells[around][rims[around]]) >= 8:
            strength = distance(colours, box.colour)
            colour, points = typical(colours[strength >= np.quantile(strength, 0.7)]), box.grown(2.3, page.scale)
            ImageDraw.Draw(canvas).line([*points, points[0]], fill=tuple(colour.tolist()), width=page.scale)
    return rims


def draw_bullets(canvas: Image.Image, page: Survey, unread: Mask) -> Mask:
    """Solid dots that stand alone."""
    bullets = np.zeros_like(unread)
    for window, own in pieces(unread, 5):
        if max(own.shape) > 12 or np.ptp(own.shape) > 1 or unread[widened(window, 8)].sum() > own.sum() + 2:
            continue
        inner = page.cells[widened(window, -((max(own.shape) + 2) // 4))].reshape(-1, 3)
        if own.mean() > 0.65 and distance(inner, colour := typical(inner)).max() < distance(colour, page.paper) / 5:
            rows, columns = window
            box = [side * page.scale for side in (columns.start, rows.start, columns.stop - 1, rows.stop - 1)]
            ImageDraw.Draw(canvas).ellipse(box, fill=tuple(colour.tolist()))
            bullets[window] = True
    return bullets


def draw_rings(canvas: Image.Image, page: Survey, unread: Mask) -> Mask:
    """Radio buttons and hollow bullets with nothing unread beside them. A grid of them could spell a number."""
    rings = np.zeros_like(unread)
    for window, own in pieces(unread, 4):
        around = widened(window, 1)
        beside = unread[around[0], widened(window, 12)[1]].sum() - unread[window].sum()
        if max(own.shape) > 24 or np.ptp(own.shape) > 1 or beside > 2:
            continue
        rows, columns = (slice(one.start * page.scale, one.stop * page.scale) for one in around)
        if (ring := _as_ring(page.picture[rows, columns], page.scale)) is not None:
            canvas.paste(Image.fromarray(ring), (columns.start, rows.start))
            rings[window] = True
    return rings


def _as_ring(seen: Pixels, scale: int) -> Pixels | None:
    """Drawn from the mean colour at each distance from the middle, so it can show no other shape."""
    ink = distance(seen, seen[0, 0]).astype(float)
    if not ink.any():
        return None
    middle = np.reshape(ndimage.center_of_mass(ink), (2, 1, 1))
    radii = (2 * np.hypot(*(np.indices(ink.shape) - middle))).astype(int)
    counts = np.bincount(radii.ravel()).clip(1)
    means = np.column_stack([np.bincount(radii.ravel(), one) / counts for one in seen.reshape(-1, 3).T])
    ring: Pixels = means[radii].astype(np.uint8)
    blurred, drawn = (ndimage.gaussian_filter(one, scale / 2) for one in (ink, distance(ring, seen[0, 0]) * 1.0))
    is_inked = ink > ink.max() / 2
    is_hollow = is_inked.sum() < 0.8 * (radii <= radii[is_inked].max()).sum()
    return ring if is_hollow and np.abs(blurred - drawn).max() < 0.3 * blurred.max() else None


def _is_no_letter(inside: Fill) -> bool:
    """The inside of a D or a 0 is rounder than a frame's, and narrower than a check box's."""
    is_check_box = 0.8 * inside.length <= inside.breadth < 20 and inside.squareness > 0.9
    return inside.breadth >= 4 and (is_check_box or inside.squareness > (0.9 if inside.length > 50 else 0.94))
