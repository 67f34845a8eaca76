"""One page of a PDF: the text that a reader sees on it, and whether there is more to see."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import pypdfium2 as pdfium
from pypdfium2 import raw

from leakgauge.formats.documents.pdf.canvas import GAP, Canvas, Character
from leakgauge.formats.documents.pdf.covers import Box
from leakgauge.formats.documents.pdf.visibility import STAMP_CHARACTERS, find_unseen

_NO_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
_SHAPES_OF_A_BLANK_PAGE = 5


@dataclass(repr=False)
class Page:
    text: str = ""
    pictures: int = 0
    is_unread: bool = False
    """A scan, text drawn as outlines, or a font that does not say which letters it shows."""
    hidden: list[list[Character]] = field(default_factory=list)
    """The pieces of text that were left out."""


def read_page(page: pdfium.PdfPage, covers: Sequence[Box]) -> Page:
    canvas = Canvas(page)
    pictures = canvas.of_kind(raw.FPDF_PAGEOBJ_IMAGE)
    is_scan = 2 * sum(one.box.area for one in pictures) > canvas.area
    hidden = _pieces(canvas.characters, find_unseen(canvas, covers, is_scan=is_scan))
    left_out = {character for piece in hidden for character in piece}
    text = _text(canvas.characters_without(left_out) if left_out else canvas.characters)
    if 10 * len(_NO_CHARACTER.findall(text)) > len(text):
        return Page(is_unread=True, hidden=hidden)
    if not text:
        is_blank = not pictures and len(canvas.of_kind(raw.FPDF_PAGEOBJ_PATH)) <= _SHAPES_OF_A_BLANK_PAGE
        return Page(is_unread=not is_blank, hidden=hidden)
    return Page(text, len(pictures), is_scan and len(text) < STAMP_CHARACTERS, hidden)


def _pieces(characters: Sequence[Character], unseen: set[Character]) -> list[list[Character]]:
    """Punctuation alone is no piece: a comma may be lost in a table's line, and its number must not change."""
    pieces: list[list[Character]] = [[]]
    for character in characters:
        if character.drawing and character in unseen:
            pieces[-1].append(character)
        elif character.drawing and pieces[-1]:
            pieces.append([])
    return [piece for piece in pieces if any(unicodedata.category(one.text[0])[0] in "LNS" for one in piece)]


def _text(characters: Sequence[Character]) -> str:
    """A space stands for each hidden piece, so that its neighbours do not join into a new word."""
    shown = "".join("\0" if one.text == GAP else one.text.replace("\0", "\ufffd") for one in characters)
    text = re.sub(r" ?\0[ \0]*", " ", shown).replace("\r\n", "\n")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
