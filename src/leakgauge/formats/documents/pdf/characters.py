"""A page's characters, each with its place in the picture."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import raw

from leakgauge.formats.documents.pages.page import Box
from leakgauge.formats.documents.pdf.canvas import Canvas, Drawing, Region, address
from leakgauge.formats.documents.pdf.objects import Rect
from leakgauge.formats.table import RowError
from leakgauge.model import limits

UNMAPPED = "\ufffd"
WITHOUT_WIDTH = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_ASCENT, _DESCENT = 0.76, 0.21  # ems
_TEX_CODES = dict(zip("\x0b\x0c\x0d\x0e\x0f\x1b\x1c\x1d\x1e\x1f", 2 * "\ufb00\ufb01\ufb02\ufb03\ufb04", strict=True))
_TEX_CODES |= dict(zip("\x10\x11\x12\x13\x15\x16\x7f", "\u201c\u201d`\xb4\u2013\u2014\xa8", strict=True))
"""Where TeX's fonts keep their ligatures, quotation marks, accents and dashes."""


class Font(NamedTuple):
    """The glyphs that are checked together."""

    address: int | None
    is_mirrored: bool
    is_guessed: bool
    """The file does not say which letters they are, so their codes are taken for letters."""


@dataclass(eq=False, repr=False, slots=True)
class Character:
    text: str
    drawing: Drawing
    font: Font
    fill: list[int]
    """A copy, since its drawing is later blackened and closed."""
    rect: Rect
    region: Region
    ink: Box
    """This and what follows are in pixels, on the axes of its line."""
    start: float
    end: float
    baseline: float
    size: float
    follows_gap: bool
    """In PDFium's opinion."""
    has_shape: bool
    """Without one, `rect` and `ink` are the room that it takes in its line."""

    @property
    def is_space(self) -> bool:
        return self.text.isspace()


def box_of(characters: Sequence[Character]) -> Box:
    """As high as their line, with room for the soft edge of their ink."""
    edge = 0.5 + characters[0].size / 50
    return Box(
        min(one.ink.left for one in characters) - edge,
        min(min(one.ink.top - edge, one.baseline - _ASCENT * one.size) for one in characters),
        max(one.ink.right for one in characters) + edge,
        max(max(one.ink.bottom + edge, one.baseline + _DESCENT * one.size) for one in characters),
        characters[0].ink.angle,
    )


def is_slanted(angle: float) -> bool:
    return 3 < angle % 90 < 87


def read_characters(canvas: Canvas) -> list[Character]:
    with closing(canvas.page.get_textpage()) as page:
        if page.count_chars() > limits.PAGE_ITEMS:
            raise RowError(limits.PAGE_TOO_FULL)
        characters = list(_characters(canvas, page.raw))
    for _, run in groupby(characters, lambda one: (one.drawing, one.start, one.baseline)):
        first, *rest = run  # PDFium shares a glyph's width among the letters of its replacement text
        first.end = max(one.end for one in (first, *rest))
    fonts = defaultdict(list)
    for one in characters:
        if one.text.isalnum() and one.size:
            fonts[one.font].append((one.baseline - one.ink.top) / one.size)
    # A Type 3 font has units of its own, so its size may say nothing. Its tall letters do.
    heights = {font: sorted(own)[len(own) * 9 // 10] for font, own in fonts.items()}
    for one in characters:
        if (height := heights.get(one.font)) and not 0.25 < height < 2:
            one.size *= height / 0.7
    return characters


def _characters(canvas: Canvas, page: Any) -> Iterator[Character]:
    texts = {address(one.handle): one for one in canvas.of_kind(raw.FPDF_PAGEOBJ_TEXT)}
    angles = {one: canvas.angle(*one.em[:2]) for one in texts.values()}
    left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
    loose, follows_gap = raw.FS_RECTF(), False
    for index in range(raw.FPDFText_CountChars(page)):
        text, is_guessed = _letter(page, index)
        drawing = texts.get(address(raw.FPDFText_GetTextObject(page, index)))
        if not drawing or (text.isspace() and raw.FPDFText_IsGenerated(page, index) == 1):
            follows_gap = True
            continue
        raw.FPDFText_GetCharBox(page, index, left, right, bottom, top)
        raw.FPDFText_GetLooseCharBox(page, index, loose)
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        rect = Rect(left.value, bottom.value, right.value, top.value)
        cell = Rect(loose.left, loose.bottom, loose.right, loose.top)
        has_shape = not drawing.is_unpainted_text and rect.area >= 1e-6 * cell.area
        rect = rect if has_shape else cell
        angle, size = angles[drawing], drawing.em[2] * canvas.scale
        start, baseline, *_ = Box.around([canvas.point(x.value, y.value)], angle)
        ink, end = _along(canvas, rect, angle), _along(canvas, cell, angle).right
        if is_slanted(angle):  # PDFium's boxes are upright, so only their middles can be used
            end = max(_along(canvas, cell, angle).left + end - start, start)
            ink = Box(start - size / 20, baseline - 0.92 * size, end + size / 20, baseline + size / 4, angle)
        font, region = Font(drawing.font, drawing.is_mirrored, is_guessed), canvas.region(rect)
        yield Character(
            text, drawing, font, drawing.fill, rect, region, ink, start, end, baseline, size, follows_gap, has_shape
        )
        follows_gap = text.isspace()


def _along(canvas: Canvas, rect: Rect, angle: float) -> Box:
    """Quicker than `canvas.box`, and the same where the angle is a right one."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    x, y = canvas.point((rect.left + rect.right) / 2, (rect.bottom + rect.top) / 2)
    far_x, far_y = canvas.point(rect.right, rect.top)
    wide, high = abs(far_x - x), abs(far_y - y)
    across, down = x * cos + y * sin, y * cos - x * sin
    wide, high = wide * abs(cos) + high * abs(sin), wide * abs(sin) + high * abs(cos)
    return Box(across - wide, down - high, across + wide, down + high, angle)


def _letter(page: Any, index: int) -> tuple[str, bool]:
    """Also whether it is a guess."""
    letter = chr(min(raw.FPDFText_GetUnicode(page, index), 0x10FFFF))
    if letter < " " and raw.FPDFText_IsHyphen(page, index) == 1:
        return "-", False
    if letter == " " or raw.FPDFText_HasUnicodeMapError(page, index) != 1:
        return letter, False
    return letter if " " < letter <= "~" or "À" <= letter <= "ÿ" else _TEX_CODES.get(letter, UNMAPPED), True
