"""A page in PDFium: its drawings, and pictures of it with some of them switched off."""

import ctypes
import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from leakgauge.formats.documents.pages.page import Box, Pixels, Point
from leakgauge.formats.documents.pdf.objects import Rect
from leakgauge.formats.table import RowError
from leakgauge.model import limits

Region = tuple[slice, slice]

_DPI, _FINEST_DPI, _MOST_PIXELS, _LONGEST_SIDE = 200, 300, 16_000_000, 30_000
_LEAST_EM = 20  # pixels
# An icon lies on the text by chance, and the reader can move it.
_ICONS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_SOUND)


@dataclass(eq=False, repr=False)
class Drawing:
    """A piece of text, a shape or a picture. Its properties may be asked for only while its page is open."""

    handle: Any
    kind: int
    order: int
    box: Rect
    to_page: pdfium.PdfMatrix
    is_on: bool = True

    @cached_property
    def is_unpainted_text(self) -> bool:
        mode = raw.FPDFTextObj_GetTextRenderMode(self.handle)
        return mode in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)

    @cached_property
    def font(self) -> int | None:
        return address(raw.FPDFTextObj_GetFont(self.handle))

    @property
    def has_own_font(self) -> bool:
        return bool(raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(self.handle)))

    @cached_property
    def is_mirrored(self) -> bool:
        a, b, c, d, _, _ = _matrix(self.handle).multiply(self.to_page).get()
        return bool(a * d < b * c)

    @cached_property
    def has_replacement_text(self) -> bool:
        marks = (raw.FPDFPageObj_GetMark(self.handle, one) for one in range(raw.FPDFPageObj_CountMarks(self.handle)))
        return any(raw.FPDFPageObjMark_GetParamValueType(mark, b"ActualText") for mark in marks)

    @cached_property
    def em(self) -> tuple[float, float, float]:
        """Of a text, on the page's axes: one em along its line, in x and y, and the height of one."""
        raw.FPDFTextObj_GetFontSize(self.handle, size := ctypes.c_float())
        a, b, c, d, _, _ = _matrix(self.handle).multiply(self.to_page).get()
        return a * size.value, b * size.value, abs(size.value * (a * d - b * c)) / (math.hypot(a, b) or 1)

    @property
    def pixels(self) -> int:
        """Of a picture."""
        raw.FPDFImageObj_GetImagePixelSize(self.handle, width := ctypes.c_uint(), height := ctypes.c_uint())
        return width.value * height.value

    @cached_property
    def fill(self) -> list[int]:
        """Red, green, blue and opacity. A shape that is only outlined has no opacity."""
        parts, mode = [ctypes.c_uint(255) for _ in range(4)], ctypes.c_int(1)
        is_outline = raw.FPDFTextObj_GetTextRenderMode(self.handle) == raw.FPDF_TEXTRENDERMODE_STROKE
        (raw.FPDFPageObj_GetStrokeColor if is_outline else raw.FPDFPageObj_GetFillColor)(self.handle, *parts)
        raw.FPDFPath_GetDrawMode(self.handle, mode, ctypes.c_int())
        return [*(part.value for part in parts[:3]), parts[3].value if mode.value else 0]


class Canvas:
    def __init__(self, page: pdfium.PdfPage, unit: float, *, restoring: bool) -> None:
        """`unit` is the page's own, in points."""
        self.page = page
        width, height = page.get_size()
        self.area = width * height
        self.drawings: list[Drawing] = []
        self._add_drawings(page.raw, pdfium.PdfMatrix(), raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
        self.pictures = self.of_kind(raw.FPDF_PAGEOBJ_IMAGE)
        self.is_scan = 2 * sum(one.box.area for one in self.pictures) > self.area
        self.scale = self._scale(unit / 72, restoring=restoring)
        self.dpi = 72 * self.scale / unit
        self.shape = (max(round(height * self.scale), 1), max(round(width * self.scale), 1))
        page_box = Rect(*page.get_bbox())
        self._to_pixels = (
            pdfium.PdfMatrix()
            .translate(-page_box.left, -page_box.bottom)
            .scale(1 / (page_box.right - page_box.left), -1 / (page_box.top - page_box.bottom))
            .translate(-0.5, 0.5)
            .rotate(page.get_rotation(), ccw=True)
            .translate(0.5, 0.5)
            .scale(*self.shape[::-1])
        ).get()
        self.hide_annotations(_ICONS)

    def _scale(self, inches: float, *, restoring: bool) -> float:
        """Pixels to the page's unit, which is so many inches."""
        if self.is_scan:
            scan = max(self.pictures, key=lambda one: one.box.area)
            wanted = math.sqrt(scan.pixels / scan.box.area)
            if restoring and wanted**2 * self.area <= limits.PICTURE_PIXELS:
                return wanted
        else:
            sizes = sorted(one.em[2] for one in self.of_kind(raw.FPDF_PAGEOBJ_TEXT) if one.em[2])
            wanted = _LEAST_EM / sizes[len(sizes) // 4] if sizes else 0
        largest = min(math.sqrt(_MOST_PIXELS / self.area), _LONGEST_SIDE / max(self.page.get_size()))
        return float(min(max(wanted, _DPI * inches), _FINEST_DPI * inches, largest))

    @cached_property
    def fills(self) -> list[Drawing]:
        """The pictures and opaque shapes, but for those as large as a watermark."""
        others = (one for one in self.drawings if one.kind != raw.FPDF_PAGEOBJ_TEXT and 2 * one.box.area < self.area)
        return [one for one in others if one.fill[3] == 255]

    def of_kind(self, kind: int) -> list[Drawing]:
        return [drawing for drawing in self.drawings if drawing.kind == kind]

    def point(self, x: float, y: float) -> Point:
        a, b, c, d, e, f = self._to_pixels
        return a * x + c * y + e, b * x + d * y + f

    def angle(self, x: float, y: float) -> float:
        """Of a direction on the page's axes."""
        return round((int(self.page.get_rotation()) - math.degrees(math.atan2(y, x))) % 360 * 10) % 3600 / 10

    def box(self, rect: Rect, angle: float = 0) -> Box:
        return Box.around([self.point(x, y) for x in (rect.left, rect.right) for y in (rect.bottom, rect.top)], angle)

    def region(self, rect: Rect) -> Region:
        """Empty outside the page."""
        (left, top), (right, bottom) = self.point(rect.left, rect.top), self.point(rect.right, rect.bottom)
        return _span(top, bottom), _span(left, right)

    def hide_annotations(self, kinds: Collection[int]) -> bool:
        """Returns whether there are any."""
        found = False
        for number in range(raw.FPDFPage_GetAnnotCount(self.page)):
            note = raw.FPDFPage_GetAnnot(self.page, number)
            if raw.FPDFAnnot_GetSubtype(note) in kinds:
                found = bool(raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN))
            raw.FPDFPage_CloseAnnot(note)
        return found

    def picture(self, drawings: Collection[Drawing]) -> Pixels:
        """Of these drawings, under the page's annotations."""
        return self._render(drawings, raw.FPDF_ANNOT)

    def scan(self) -> Pixels:
        """Its pictures, with nothing drawn over them."""
        return self._render(set(self.pictures))

    def ink(self, texts: Collection[Drawing]) -> Pixels:
        """How much of each pixel their letters fill. They stay black afterwards."""
        for text in texts:
            raw.FPDFPageObj_SetFillColor(text.handle, 0, 0, 0, 255)
            raw.FPDFPageObj_SetStrokeColor(text.handle, 0, 0, 0, 255)
        # In a grey picture PDFium places letters up to a pixel apart from these, which a thin stroke would miss.
        return ~self._render(texts)[:, :, 1]

    def _render(self, drawings: Collection[Drawing], flags: int = 0) -> Pixels:
        for drawing in self.drawings:
            if drawing.is_on != (drawing in drawings):
                drawing.is_on = not drawing.is_on
                raw.FPDFPageObj_SetIsActive(drawing.handle, drawing.is_on)
        height, width = self.shape
        pixels = np.full((height, width, 3), 255, np.uint8)
        bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_BGR, pixels.ctypes.data, pixels.strides[0])
        raw.FPDF_RenderPageBitmap(bitmap, self.page, 0, 0, width, height, 0, flags | raw.FPDF_REVERSE_BYTE_ORDER)
        raw.FPDFBitmap_Destroy(bitmap)
        return pixels

    def _add_drawings(self, holder: Any, to_page: pdfium.PdfMatrix, count: Any, get: Any) -> None:
        for number in range(count(holder)):
            handle = get(holder, number)
            kind = raw.FPDFPageObj_GetType(handle)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                inner = _matrix(handle).multiply(to_page)
                self._add_drawings(handle, inner, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
                continue
            edges = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(handle, *edges)
            box = Rect(*to_page.on_rect(*(edge.value for edge in edges)))
            self.drawings.append(drawing := Drawing(handle, kind, len(self.drawings), box, to_page))
            if kind == raw.FPDF_PAGEOBJ_IMAGE and drawing.pixels > limits.PICTURE_PIXELS:
                raise RowError(f"has a picture of more than the limit of {limits.PICTURE_PIXELS:,} pixels")


def address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


def _matrix(handle: Any) -> pdfium.PdfMatrix:
    raw.FPDFPageObj_GetMatrix(handle, matrix := raw.FS_MATRIX())
    return pdfium.PdfMatrix.from_raw(matrix)


def _span(one: float, other: float) -> slice:
    return slice(max(math.floor(min(one, other)), 0), max(math.ceil(max(one, other)), 0))
