"""A page in PDFium: its characters and drawings, and pictures of it with some of them switched off."""

import ctypes
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from leakgauge.formats.documents.pdf.objects import Box
from leakgauge.formats.table import RowError
from leakgauge.model import limits

Pixels = NDArray[np.uint8]
Region = tuple[slice, slice]

GAP = ""
"""The text of a character that was left out."""
_SCALE, _MOST_PIXELS = 2, 12_000_000
# An icon lies on the text by chance, and the reader can move it.
_ICONS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_SOUND)


@dataclass(eq=False, repr=False)
class Drawing:
    """A piece of text, a shape or a picture."""

    handle: Any
    kind: int
    order: int
    box: Box
    is_on: bool = True

    @property
    def is_unpainted_text(self) -> bool:
        mode = raw.FPDFTextObj_GetTextRenderMode(self.handle)
        return mode in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)

    @property
    def has_own_font(self) -> bool:
        return bool(raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(self.handle)))

    @property
    def fill(self) -> list[int]:
        """Red, green, blue and opacity. A shape that is only outlined has no opacity."""
        parts, mode = [ctypes.c_uint(255) for _ in range(4)], ctypes.c_int(1)
        raw.FPDFPageObj_GetFillColor(self.handle, *parts)
        raw.FPDFPath_GetDrawMode(self.handle, mode, ctypes.c_int())
        return [*(part.value for part in parts[:3]), parts[3].value if mode.value else 0]


@dataclass(eq=False, repr=False, slots=True)
class Character:
    text: str
    box: Box
    drawing: Drawing | None
    """None for white space."""


class Canvas:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self.area = page.get_width() * page.get_height()
        self._scale = min(_SCALE, math.sqrt(_MOST_PIXELS / self.area))
        self.shape = (math.ceil(page.get_height() * self._scale), math.ceil(page.get_width() * self._scale))
        page_box = Box(*page.get_bbox())
        self._to_pixels = (
            pdfium.PdfMatrix()
            .translate(-page_box.left, -page_box.bottom)
            .scale(1 / (page_box.right - page_box.left), -1 / (page_box.top - page_box.bottom))
            .translate(-0.5, 0.5)
            .rotate(page.get_rotation(), ccw=True)
            .translate(0.5, 0.5)
            .scale(*self.shape[::-1])
        )
        self.drawings: list[Drawing] = []
        self._add_drawings(page.raw, pdfium.PdfMatrix(), raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
        self.characters = list(self._characters())
        for number in range(raw.FPDFPage_GetAnnotCount(page)):
            note = raw.FPDFPage_GetAnnot(page, number)
            if raw.FPDFAnnot_GetSubtype(note) in _ICONS:
                raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
            raw.FPDFPage_CloseAnnot(note)

    @cached_property
    def fills(self) -> list[Drawing]:
        """The pictures and opaque shapes, but for those as large as a watermark."""
        others = (one for one in self.drawings if one.kind != raw.FPDF_PAGEOBJ_TEXT and 2 * one.box.area < self.area)
        return [one for one in others if one.fill[3] == 255]

    def of_kind(self, kind: int) -> list[Drawing]:
        return [drawing for drawing in self.drawings if drawing.kind == kind]

    def region(self, box: Box) -> Region:
        """Empty outside the page."""
        left, top, right, bottom = self._to_pixels.on_rect(*box)
        return (
            slice(max(math.floor(top), 0), max(math.ceil(bottom), 0)),
            slice(max(math.floor(left), 0), max(math.ceil(right), 0)),
        )

    def characters_without(self, hidden: set[Character]) -> list[Character]:
        """PDFium sorts a line's texts from left to right, which would shuffle hidden letters into a word on top."""
        shown = {one.drawing for one in self.characters if one not in hidden}
        self._switch_on({*self.drawings} - {one.drawing for one in hidden if one.drawing not in shown})
        places = {(one.drawing, one.box) for one in hidden}
        return [
            Character(GAP, one.box, None) if (one.drawing, one.box) in places else one for one in self._characters()
        ]

    def picture(self, drawings: Collection[Drawing]) -> Pixels:
        """Of these drawings, under the page's annotations."""
        return self._render(drawings, draw_annots=True)

    def ink(self, texts: Collection[Drawing]) -> Pixels:
        """How much of each pixel their letters fill. They stay black afterwards."""
        for text in texts:
            raw.FPDFPageObj_SetFillColor(text.handle, 0, 0, 0, 255)
            raw.FPDFPageObj_SetStrokeColor(text.handle, 0, 0, 0, 255)
        return ~self._render(texts, draw_annots=False)[:, :, 1]

    def _render(self, drawings: Collection[Drawing], *, draw_annots: bool) -> Pixels:
        self._switch_on(drawings)
        bitmap = self._page.render(self._scale, draw_annots=draw_annots, rev_byteorder=True)
        pixels: Pixels = bitmap.to_numpy().copy()
        bitmap.close()
        return pixels

    def _switch_on(self, drawings: Collection[Drawing]) -> None:
        for drawing in self.drawings:
            if drawing.is_on != (drawing in drawings):
                drawing.is_on = not drawing.is_on
                raw.FPDFPageObj_SetIsActive(drawing.handle, drawing.is_on)

    def _add_drawings(self, holder: Any, to_page: pdfium.PdfMatrix, count: Any, get: Any) -> None:
        for number in range(count(holder)):
            handle = get(holder, number)
            kind = raw.FPDFPageObj_GetType(handle)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                raw.FPDFPageObj_GetMatrix(handle, matrix := raw.FS_MATRIX())
                inner = pdfium.PdfMatrix.from_raw(matrix).multiply(to_page)
                self._add_drawings(handle, inner, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
                continue
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                raw.FPDFImageObj_GetImagePixelSize(handle, width := ctypes.c_uint(), height := ctypes.c_uint())
                if width.value * height.value > limits.PICTURE_PIXELS:
                    raise RowError(f"has a picture of more than the limit of {limits.PICTURE_PIXELS:,} pixels")
            edges = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(handle, *edges)
            box = Box(*to_page.on_rect(*(edge.value for edge in edges)))
            self.drawings.append(Drawing(handle, kind, len(self.drawings), box))

    def _characters(self) -> Iterator[Character]:
        texts = {_address(drawing.handle): drawing for drawing in self.of_kind(raw.FPDF_PAGEOBJ_TEXT)}
        unpainted = {drawing for drawing in texts.values() if drawing.is_unpainted_text}
        page = self._page.get_textpage()
        if page.count_chars() > limits.PAGE_ITEMS:
            raise RowError(limits.PAGE_TOO_FULL)
        for index in range(page.count_chars()):
            text = _letter(page.raw, index)
            drawing = None if text.isspace() else texts.get(_address(raw.FPDFText_GetTextObject(page.raw, index)))
            box = Box(*page.get_charbox(index))
            if drawing and (drawing in unpainted or not box.area):  # its font may have no shapes
                box = Box(*page.get_charbox(index, loose=True))
            yield Character(text, box, drawing)
        page.close()


def _letter(page: Any, index: int) -> str:
    if raw.FPDFText_IsHyphen(page, index) == 1:  # PDFium joins the two lines
        return "-\n"
    letter = chr(min(raw.FPDFText_GetUnicode(page, index), 0x10FFFF))
    # A glyph's number in place of its letter is the text in a simple cipher, in which no detector finds anything.
    return "\ufffd" if letter != " " and raw.FPDFText_HasUnicodeMapError(page, index) == 1 else letter


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value
