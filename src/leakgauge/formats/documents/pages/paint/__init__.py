"""Covers the words that an edit touches, and writes the anonymized text in their place."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw

from leakgauge.formats.documents.pages.page import Box, Place
from leakgauge.formats.documents.pages.paint import letters
from leakgauge.formats.documents.pages.paint.letters import Run
from leakgauge.formats.documents.pages.paint.room import Room
from leakgauge.formats.documents.pages.sheet import EditedPage

# Both greys are so light that OCR takes them for paper.
COVER, _EDGE, _LETTERS = (226, 226, 226), (184, 184, 184), (0, 0, 0)
_PADDING = 0.06
"""At each end of a cover's text, in heights of the line."""


class Painted(NamedTuple):
    picture: Image.Image
    """Grey if it has no colour. It carries no metadata."""
    runs: list[Run]
    """In reading order."""


@dataclass(repr=False)
class _Spot:
    """A word, a form's field, or the words of one value on one line."""

    start: int
    end: int
    place: Place
    edits: range
    """The numbers of those that touch it."""
    text: str = field(init=False)

    @property
    def is_covered(self) -> bool:
        return bool(self.edits) or self.start == self.end


def paint(page: EditedPage) -> Painted:
    picture = Image.fromarray(page.sheet.picture)
    spots = list(_spots(page, math.hypot(*picture.size)))
    if any(spot.is_covered for spot in spots):
        # First of all, so that no later choice depends on the hidden ink.
        for spot in spots:
            if spot.is_covered and not spot.place.typeset:
                ImageDraw.Draw(picture).polygon(spot.place.box.corners, COVER)
        room = Room(picture, [spot.place for spot in spots])
        spots = _joined(spots, page.text, room)
        _reword(spots, page)
        for spot in spots:
            if spot.is_covered:
                _cover(picture, spot, room)
    else:
        _reword(spots, page)
    runs = [run for spot in spots for run in _write(picture, spot)]
    red = picture.getchannel("R")
    has_colour = any(ImageChops.difference(red, picture.getchannel(other)).getbbox() for other in "GB")
    return Painted(picture if has_colour else red, runs)


def _spots(page: EditedPage, reach: float) -> Iterator[_Spot]:
    """No part of the page is beyond the reach, at any angle, so boxes are cut there."""
    starts, ends = [edit.start for edit in page.edits], [edit.end for edit in page.edits]
    for start, end, place in page.sheet.placed:
        spot = _Spot(start, end, place, range(bisect_right(ends, start), bisect_left(starts, end)))
        left, top, right, bottom = (min(max(edge, -reach), reach) for edge in place.box[:4])
        box = Box(left, top, max(left, right), max(top, bottom), place.box.angle)
        if spot.is_covered and not place.typeset:
            box = _padded(box, 1.5, 1.5 if box.angle % 90 else 1)
        spot.place = place._replace(box=box)
        yield spot


def _padded(box: Box, across: float, down: float = 0) -> Box:
    return Box(box.left - across, box.top - down, box.right + across, box.bottom + down, box.angle)


def _joined(spots: list[_Spot], text: str, room: Room) -> list[_Spot]:
    joined = spots[:1]
    for spot in spots[1:]:
        last = joined[-1]
        one, other = last.place.box, spot.place.box
        if (
            last.edits
            and last.edits[-1] in spot.edits
            and text[last.end : spot.start] in ("", " ")
            and last.end <= spot.start
            and (last.place.typeset, last.place.line_height, spot.place.line_height) == (spot.place.typeset, None, None)
            and room.joins(one, other)
        ):
            box = Box.around([*one.corners, *other.corners], one.angle)
            edits = range(last.edits.start, spot.edits.stop)
            joined[-1] = _Spot(last.start, spot.end, last.place._replace(box=box), edits)
        else:
            joined.append(spot)
    return joined


def _reword(spots: list[_Spot], page: EditedPage) -> None:
    """A replacement stands in the widest of its spots. The places of one field have one start, and all show it."""
    by_width = sorted(spots, key=lambda spot: (spot.place.box.width, -spot.start))
    home = {number: (spot.start, spot.end) for spot in by_width for number in spot.edits}
    for spot in spots:
        pieces, at = [], spot.start
        for number in spot.edits:
            edit = page.edits[number]
            pieces += [page.text[at : edit.start], edit.text if home[number] == (spot.start, spot.end) else ""]
            at = edit.end
        spot.text = "".join(pieces) + page.text[at : spot.end]


def _cover(picture: Image.Image, spot: _Spot, room: Room) -> None:
    box = spot.place.box
    if not spot.place.line_height:
        box = room.widened(box, (letters.length(letters.shown(spot.text, box)) + 2 * _PADDING) * box.height)
        spot.place = spot.place._replace(box=box)
    if not spot.place.typeset:
        ImageDraw.Draw(picture).polygon(box.corners, COVER, _EDGE)
        return
    # The picture never showed this text, so what lies beneath is only tinted.
    left, top, right, bottom = (round(edge) for edge in Box.around(box.corners)[:4])
    left, top, right, bottom = max(left, 0), max(top, 0), min(right + 1, picture.width), min(bottom + 1, picture.height)
    if left < right and top < bottom:
        tint = Image.new("RGB", (right - left, bottom - top), "white")
        ImageDraw.Draw(tint).polygon([(x - left, y - top) for x, y in box.corners], COVER, _EDGE)
        picture.paste(ImageChops.darker(picture.crop((left, top, right, bottom)), tint), (left, top))


def _write(picture: Image.Image, spot: _Spot) -> list[Run]:
    box, typeset, line_height = spot.place
    if spot.is_covered:
        box = _padded(box, -min(_PADDING * (line_height or box.height), box.width / 4))
    runs = letters.wrapped(spot.text, box, line_height) if line_height else letters.side_by_side(spot.text, box)
    if typeset or spot.is_covered:
        for text, its_box in runs if line_height else [(spot.text, box)]:
            letters.draw(picture, text, its_box, typeset or _LETTERS, centred=spot.is_covered)
    return runs
