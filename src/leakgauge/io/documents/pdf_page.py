"""One page of a PDF: its text, and whether that is all that a reader sees on it."""

import re
from dataclasses import dataclass
from typing import Any

from pypdf import PageObject

from leakgauge.core import limits
from leakgauge.io.tables.table import RowError

_PAINTING = frozenset((b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*", b"S", b"s"))
_NO_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]|/(?:g|c|a|cid|uni)?[0-9]{1,5}(?=/)")
# A scanner's stamp or a page number does not make a scan readable.
_STAMP_CHARACTERS = 80
_SHAPES_OF_A_BLANK_PAGE = 5


@dataclass(repr=False)
class Page:
    text: str = ""
    pictures: int = 0
    is_unread: bool = False
    """A scan, text drawn as outlines, or a font that does not say which letters it shows."""
    unpacked: int = 0


def read_page(page: PageObject, most_bytes: int) -> Page:
    watcher = _Watcher(page, most_bytes)
    text = page.extract_text(visitor_operand_before=watcher.operator, visitor_text=watcher.text).strip()
    watcher.check_size()  # pypdf swallows what is raised inside a form
    # Glyph numbers read as letters are the text in a simple cipher, in which no detector finds anything.
    if watcher.has_cipher or 10 * len(_NO_CHARACTER.findall(text)) > len(text):
        return Page(is_unread=True, unpacked=watcher.unpacked)
    is_covered = 2 * watcher.picture_area > abs(float(page.mediabox.width) * float(page.mediabox.height))
    is_blank = not watcher.pictures and watcher.shapes <= _SHAPES_OF_A_BLANK_PAGE and not watcher.is_broken
    is_unread = is_covered and len(text) < _STAMP_CHARACTERS if text else not is_blank
    return Page(text, watcher.pictures, is_unread, watcher.unpacked)


class _Watcher:
    def __init__(self, page: PageObject, most_bytes: int) -> None:
        contents = page.get_contents()
        self.unpacked = len(contents.get_data()) if contents is not None else 0
        self.is_broken = not self.unpacked and len(getattr(page.get("/Contents", page).get_object(), "_data", "")) > 20
        self.pictures = self.shapes = 0
        self.picture_area = 0.0
        self.has_cipher = False
        self._most_bytes = most_bytes
        self._objects = _named_objects(page)
        self.check_size()

    def check_size(self) -> None:
        if self.unpacked > self._most_bytes:
            raise RowError(limits.UNPACKS_TOO_FAR)

    def operator(self, name: bytes, operands: Any, matrix: Any, _: Any) -> None:
        self.shapes += name in _PAINTING
        drawn = self._objects.get(operands[0]) if name == b"Do" and operands else None
        if drawn is not None and drawn.get("/Subtype") == "/Form":
            self.unpacked += len(drawn.get_data())
            self.check_size()
            self._objects = self._objects | _named_objects(drawn)
        elif name in (b"Do", b"INLINE IMAGE"):
            self.pictures += 1
            self.picture_area += abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])

    def text(self, text: str, _matrix: Any, _text_matrix: Any, font: Any, _size: Any) -> None:
        if (
            text.strip()
            and font
            and "/ToUnicode" not in font
            and font.get("/Encoding") in ("/Identity-H", "/Identity-V")
        ):
            self.has_cipher = True


def _named_objects(holder: Any) -> dict[str, Any]:
    try:
        return {name: one.get_object() for name, one in holder["/Resources"]["/XObject"].items()}
    except (KeyError, TypeError, AttributeError):
        return {}
