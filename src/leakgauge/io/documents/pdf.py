"""A PDF comes back as text, with a form feed between pages. Nothing of the file itself is written."""

import html
import io
import logging
import re
from collections.abc import Iterator
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, StreamObject

from leakgauge.core import limits
from leakgauge.io.documents.decoding import decode
from leakgauge.io.documents.draft import ENCRYPTED, Document, Draft, Section
from leakgauge.io.documents.pdf_page import read_page
from leakgauge.io.tables.skipped import Skip
from leakgauge.io.tables.table import RowError

# Its warnings quote the file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)

_LEFT_OUT = {
    "/FileAttachment": Skip.ATTACHMENT,
    **dict.fromkeys(("/Ink", "/Stamp"), Skip.PICTURE),
    **dict.fromkeys(("/Sound", "/Movie", "/Screen", "/RichMedia", "/3D"), Skip.EMBEDDED_OBJECT),
}
_Line = tuple[str, str, str | None]
"""A caption, a text, and its label if it is personal by where it stands."""


def read(content: bytes, encoding: str | None, *, restoring: bool = False) -> Document:
    reader = PdfReader(io.BytesIO(content))
    if reader.is_encrypted:
        raise RowError(ENCRYPTED)
    if len(reader.pages) > limits.PAGES:
        raise RowError(f"has more than the limit of {limits.PAGES:,} pages")
    draft, pages = Draft(), []
    seen: set[tuple[str, str]] = set()
    unpacked = readable = 0
    for page in reader.pages:
        found = read_page(page, limits.UNPACKED_BYTES - unpacked)
        unpacked += found.unpacked
        readable += bool(found.text) and not found.is_unread
        draft.skipped.update({Skip.SCANNED_PAGE: 1} if found.is_unread else {Skip.PICTURE: found.pictures})
        section = draft.section()
        pages.append(_line(section, "", found.text, None) + _annotations(draft, section, page, seen))
    form = _entry(reader.root_object, "/AcroForm")
    section = draft.section()
    unplaced = "".join(_field(section, field, seen) for field in _fields(_items(form, "/Fields")))
    if not readable and (draft.skipped[Skip.SCANNED_PAGE] or not draft.pieces):
        raise RowError("has no page with readable text; if it is a scan, run OCR on it first")
    draft.skipped[Skip.ATTACHMENT] += len(reader.attachments)
    draft.skipped[Skip.EMBEDDED_OBJECT] += _entry(form, "/XFA") is not None
    return draft.finish("pdf", "\f".join(pages) + unplaced)


def _annotations(draft: Draft, section: Section, page: PageObject, seen: set[tuple[str, str]]) -> str:
    written = []
    for note in _items(page, "/Annots"):
        kind = str(_entry(note, "/Subtype"))
        if kind in _LEFT_OUT:
            draft.skipped[_LEFT_OUT[kind]] += 1
        if kind == "/Widget":
            written.append(_field(section, note, seen))
        elif kind != "/Popup":  # it repeats its parent
            rich = html.unescape(re.sub(r"<[^<>]*>", "", _text(note, "/RC").replace("</p>", "\n")))
            lines: list[_Line] = [
                ("Author: ", _text(note, "/T"), "person"),
                ("Subject: ", _text(note, "/Subj"), None),
                ("Note: ", _text(note, "/Contents") or rich, None),
                ("Link: ", _text(_entry(note, "/A"), "/URI"), "url"),
            ]
            written += [_line(section, *line) for line in lines]
    return "".join(written)


def _fields(fields: list[Any]) -> Iterator[Any]:
    """All of the form's, as one may be on no page."""
    waiting, visited = fields[::-1], set()
    while waiting:
        field = waiting.pop()
        if id(field) not in visited:
            visited.add(id(field))
            waiting += _items(field, "/Kids")[::-1]
            yield field


def _field(section: Section, widget: Any, seen: set[tuple[str, str]]) -> str:
    """A widget inherits what it lacks from the fields above it."""
    family = [widget]
    while len(family) < limits.NESTING and (parent := _entry(family[-1], "/Parent")) is not None:
        family.append(parent)
    name, value = (next(filter(None, (_text(one, key) for one in family)), "") for key in ("/T", "/V"))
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


def _entry(holder: Any, key: str) -> Any:
    return holder[key] if isinstance(holder, DictionaryObject) and key in holder else None


def _items(holder: Any, key: str) -> list[Any]:
    found = _entry(holder, key)
    return [item.get_object() for item in found] if isinstance(found, ArrayObject) else []


def _text(holder: Any, key: str) -> str:
    return _as_text(_entry(holder, key))


def _as_text(value: Any) -> str:
    match value:
        case ArrayObject():
            return ", ".join(_as_text(item.get_object()) for item in value)
        case StreamObject():
            return decode(value.get_data(), None, None)
        case bytes():
            return decode(bytes(value), None, None)
        case str():
            return value.removeprefix("/") if isinstance(value, NameObject) else str(value)
    return str(value) if isinstance(value, int | float) else ""
