"""A new PDF, in which each page is one picture under an invisible layer of the anonymized text."""

import zlib
from collections.abc import Iterable, Sequence
from statistics import mode
from typing import IO

import numpy as np
from PIL import Image

from leakgauge.formats.documents.pages.page import Box, turned
from leakgauge.formats.documents.pages.paint import paint
from leakgauge.formats.documents.pages.paint.letters import Run
from leakgauge.formats.documents.pages.sheet import EditedPage
from leakgauge.formats.documents.pdf.write.font import ADVANCE, ASCENT, DESCENT, blank_font
from leakgauge.formats.documents.pdf.write.text import text_layer

_MOST_BITS = 0.8
"""For each pixel of a page that is kept without loss. Dense print takes about 0.6."""


class _File:
    """Each object is written at once. The tree of pages, which they refer to, is object 1 and comes last."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._offsets = stream, [0]
        self._length = stream.write(b"%PDF-1.5\n%\xe2\xe3\xcf\xd3\n")

    def add(self, entries: str, content: bytes | None = None) -> str:
        """Returns the reference to it."""
        self._offsets.append(self._length)
        self._write(len(self._offsets), entries, content)
        return f"{len(self._offsets)} 0 R"

    def add_packed(self, content: bytes, entries: str = "") -> str:
        return self.add(f"{entries}/Filter/FlateDecode", zlib.compress(content))

    def finish(self, pages: list[str]) -> None:
        root = self.add("/Type/Catalog/Pages 1 0 R")
        self._offsets[0] = self._length
        self._write(1, f"/Type/Pages/Count {len(pages)}/Kids[{' '.join(pages)}]", None)
        size, table = len(self._offsets) + 1, "".join(f"{offset:010} 00000 n \n" for offset in self._offsets)
        self._stream.write(f"xref\n0 {size}\n0000000000 65535 f \n{table}".encode())
        self._stream.write(f"trailer\n<</Size {size}/Root {root}>>\nstartxref\n{self._length}\n%%EOF\n".encode())

    def _write(self, number: int, entries: str, content: bytes | None) -> None:
        rest = b">>" if content is None else b"/Length %d>>\nstream\n%b\nendstream" % (len(content), content)
        self._length += self._stream.write(b"%d 0 obj\n<<%b%b\nendobj\n" % (number, entries.encode(), rest))


def write(stream: IO[bytes], pages: Iterable[EditedPage]) -> None:
    file = _File(stream)
    glyphs = _add_glyphs(file)
    file.finish([_add_page(file, page, glyphs) for page in pages])


def _add_glyphs(file: _File) -> str:
    program = file.add_packed(font := blank_font(), f"/Length1 {len(font)}")
    descriptor = file.add(
        f"/Type/FontDescriptor/FontName/Blank/Flags 5/FontBBox[0 {DESCENT} {ADVANCE} {ASCENT}]/ItalicAngle 0"
        f"/Ascent {ASCENT}/Descent {DESCENT}/CapHeight {ASCENT}/StemV 80/FontFile2 {program}"
    )
    all_the_same = file.add_packed(b"\0\1" * 2**16)
    return file.add(
        "/Type/Font/Subtype/CIDFontType2/BaseFont/Blank/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)"
        f"/Supplement 0>>/FontDescriptor {descriptor}/DW {ADVANCE}/CIDToGIDMap {all_the_same}"
    )


def _add_page(file: _File, page: EditedPage, glyphs: str) -> str:
    picture, runs, rotation = _upright(*paint(page))
    scale = 72 / page.sheet.dpi
    width, height = picture.width * scale, picture.height * scale
    text, to_unicode = text_layer(runs, picture.size, scale)
    font = file.add(
        f"/Type/Font/Subtype/Type0/BaseFont/Blank/Encoding/Identity-H/DescendantFonts[{glyphs}]"
        f"/ToUnicode {file.add_packed(to_unicode)}"
    )
    space, pixels = _encoded(picture)
    image = file.add(
        f"/Type/XObject/Subtype/Image/Width {picture.width}/Height {picture.height}/BitsPerComponent 8"
        f"/ColorSpace{space}/Filter/FlateDecode",
        pixels,
    )
    content = file.add_packed(f"q {width:.3f} 0 0 {height:.3f} 0 0 cm /P Do Q\n".encode() + text)
    return file.add(
        f"/Type/Page/Parent 1 0 R/MediaBox[0 0 {width:.3f} {height:.3f}]/Rotate {rotation}/Contents {content}"
        f"/Resources<</XObject<</P {image}>>/Font<</F {font}>>>>"
    )


def _upright(picture: Image.Image, runs: Sequence[Run]) -> tuple[Image.Image, Sequence[Run], int]:
    """Readers extract turned text out of order. So the page is stored upright, and the viewer turns it back."""
    if not runs or not (rotation := mode(round(run.box.angle / 90) % 4 * 90 for run in runs)):
        return picture, runs, 0
    frame = Box.around([(0, 0), picture.size], rotation)

    def moved(box: Box) -> Box:
        corners = (turned(corner, -rotation) for corner in box.corners)
        return Box.around([(x - frame.left, y - frame.top) for x, y in corners], box.angle - rotation)

    return picture.rotate(rotation, expand=True), [Run(text, moved(box)) for text, box in runs], rotation


def _encoded(picture: Image.Image) -> tuple[str, bytes]:
    """A page as grainy as a scan keeps 16 shades of each colour, which is smaller and sharper than a JPEG."""
    space, packed = _packed(picture)
    if 8 * len(packed) > _MOST_BITS * picture.width * picture.height:
        return _packed(picture.point(lambda shade: round(shade / 17) * 17))
    return space, packed


def _packed(picture: Image.Image) -> tuple[str, bytes]:
    """The colour space, and the pixels in it."""
    if picture.mode == "L" or not picture.getcolors(256):
        return "/DeviceGray" if picture.mode == "L" else "/DeviceRGB", zlib.compress(picture.tobytes())
    pixels = np.frombuffer(picture.tobytes("raw", "RGBX"), ">u4") >> 8
    palette = np.unique(pixels)
    table = "".join(f"{colour:06x}" for colour in palette)
    numbers = np.searchsorted(palette, pixels).astype(np.uint8)
    return f"[/Indexed/DeviceRGB {len(palette) - 1}<{table}>]", zlib.compress(numbers.tobytes())
