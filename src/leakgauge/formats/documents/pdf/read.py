"""The pages in order, each with its notes and form fields."""

import html
import io
import logging
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
from pypdf import PdfReader
from pypdfium2 import raw

from leakgauge.formats.documents.draft import DAMAGED, ENCRYPTED, Draft, ParsedDocument, Section
from leakgauge.formats.documents.pdf.objects import (
    entry,
    has_packed_content,
    hidden_notes,
    items,
    text_of,
    undrawn_covers,
    unpacked_size,
)
from leakgauge.formats.documents.pdf.page import read_page
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError
from leakgauge.model import limits

# Its warnings quote the file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_LOST_WORD = "\ufffd" * 3
_LEFT_OUT = {
    "/FileAttachment": Skip.ATTACHMENT,
    **dict.fromkeys(("/Ink", "/Stamp"), Skip.PICTURE),
    **dict.fromkeys(("/Sound", "/Movie", "/Screen", "/RichMedia", "/3D"), Skip.EMBEDDED_OBJECT),
}
_Line = tuple[str, str, str | None]
"""A caption, a text, and its label if it is personal by where it stands."""


def read(content: bytes, encoding: str | None, *, restoring: bool = False) -> ParsedDocument:
    with _ONE_AT_A_TIME, closing(_open(content)) as document:
        if len(document) > limits.PAGES:
            raise RowError(f"has more than the limit of {limits.PAGES:,} pages")
        mended = io.BytesIO()
        document.save(mended, flags=raw.FPDF_REMOVE_SECURITY)
        return _read(document, PdfReader(mended))


def _open(content: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
    raise RowError(ENCRYPTED if is_locked else DAMAGED)


def _read(document: pdfium.PdfDocument, reader: PdfReader) -> ParsedDocument:
    draft, pages = Draft(), []
    seen, hidden_fields = set[tuple[str, str]](), set[tuple[str, str]]()
    unpacked = readable = 0
    for number, page in zip(range(len(document)), reader.pages, strict=True):
        unpacked += (size := unpacked_size(page, limits.UNPACKED_BYTES - unpacked))
        notes = items(page, "/Annots")
        with closing(document[number]) as drawn:
            found = read_page(drawn, undrawn_covers(notes))
        is_unread = found.is_unread or (not size and has_packed_content(page))
        readable += bool(found.text) and not is_unread
        draft.skipped[Skip.SCANNED_PAGE] += is_unread or _LOST_WORD in found.text
        draft.skipped[Skip.PICTURE] += 0 if is_unread else found.pictures
        draft.skipped[Skip.HIDDEN_TEXT] += len(found.hidden)
        section = draft.section()
        written = [_line(section, "", found.text, None)]
        hidden = hidden_notes(notes, [character.box for piece in found.hidden for character in piece])
        for note, is_hidden in zip(notes, hidden, strict=True):
            if not is_hidden:
                written.append(_annotation(section, note, seen))
            elif entry(note, "/Subtype") == "/Widget":
                hidden_fields.add(_name_and_value(note))
            else:
                draft.skipped[Skip.HIDDEN_TEXT] += bool(text_of(note, "/Contents") or text_of(note, "/RC"))
        pages.append("".join(written))
    draft.skipped[Skip.HIDDEN_TEXT] += sum(bool(value) for _, value in hidden_fields - seen)
    seen |= hidden_fields
    form = entry(reader.root_object, "/AcroForm")
    section = draft.section()
    unplaced = "".join(_field(section, field, seen) for field in _fields(items(form, "/Fields")))
    if not readable and (draft.skipped[Skip.SCANNED_PAGE] or not draft.pieces):
        raise RowError("has no page with readable text; if it is a scan, run OCR on it first")
    draft.skipped[Skip.ATTACHMENT] += len(reader.attachments)
    draft.skipped[Skip.EMBEDDED_OBJECT] += entry(form, "/XFA") is not None
    return draft.finish("pdf", "\f".join(pages) + unplaced)


def _annotation(section: Section, note: Any, seen: set[tuple[str, str]]) -> str:
    kind = str(entry(note, "/Subtype"))
    if kind in _LEFT_OUT:
        section.draft.skipped[_LEFT_OUT[kind]] += 1
    if kind == "/Widget":
        return _field(section, note, seen)
    if kind == "/Popup":  # it repeats its parent
        return ""
    rich = html.unescape(re.sub(r"<[^<>]*>", "", text_of(note, "/RC").replace("</p>", "\n")))
    lines: list[_Line] = [
        ("Author: ", text_of(note, "/T"), "person"),
        ("Subject: ", text_of(note, "/Subj"), None),
        ("Note: ", text_of(note, "/Contents") or rich, None),
        ("Link: ", text_of(entry(note, "/A"), "/URI"), "url"),
    ]
    return "".join(_line(section, *line) for line in lines)


def _fields(fields: list[Any]) -> Iterator[Any]:
    """All of the form's, as one may be on no page."""
    waiting, visited = fields[::-1], set()
    while waiting:
        field = waiting.pop()
        if id(field) not in visited:
            visited.add(id(field))
            waiting += items(field, "/Kids")[::-1]
            yield field


def _name_and_value(widget: Any) -> tuple[str, str]:
    """A widget inherits what it lacks from the fields above it."""
    family = [widget]
    while len(family) < limits.NESTING and (parent := entry(family[-1], "/Parent")) is not None:
        family.append(parent)
    name, value = (next(filter(None, (text_of(one, key) for one in family)), "") for key in ("/T", "/V"))
    return name, value


def _field(section: Section, widget: Any, seen: set[tuple[str, str]]) -> str:
    name, value = _name_and_value(widget)
    if not value or (name, value) in seen:
        return ""
    seen.add((name, value))
    caption = section.add(name, "line")
    section.context(": ")
    return f"{caption}: {_line(section, '', value, None)}"


def _line(section: Section, caption: str, text: str, label: str | None) -> str:
    if not text.strip():
        return ""
    section.context(caption)
    written = section.add(re.sub(r"\r\n?|\f", "\n", text.strip()), "plain", label)
    section.context("\n")
    return f"{caption}{written}\n"
