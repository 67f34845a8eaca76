"""The pages in order, each with its notes and form fields."""

import io
import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import pypdfium2 as pdfium
from pypdf import PageObject, PdfReader
from pypdfium2 import raw

from leakgauge.formats.documents import extra
from leakgauge.formats.documents.draft import DAMAGED, ENCRYPTED
from leakgauge.formats.documents.pages.reading import Pages
from leakgauge.formats.documents.pdf.canvas import Canvas
from leakgauge.formats.documents.pdf.notes import Notes, draw_frames, typed_places
from leakgauge.formats.documents.pdf.objects import entry, has_packed_content, items, undrawn_covers, unpacked_size
from leakgauge.formats.documents.pdf.page import DrawnPage, own_page
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError
from leakgauge.model import limits

# Its warnings quote the file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_PAGES_AT_A_TIME = 20
"""PDFium keeps all that it has parsed until the file is closed."""


def read(content: bytes, pages: Pages) -> None:
    with _opened(content) as document, _ONE_AT_A_TIME:
        if (count := len(document)) > limits.PAGES:
            raise RowError(f"has more than the limit of {limits.PAGES:,} pages")
        document.save(mended := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
    reader, notes = PdfReader(mended), Notes(pages.skipped)
    if len(reader.pages) != count:
        raise RowError(DAMAGED)
    unpacked = readable = 0
    for page in reader.pages:  # first, so that a file past a limit is refused before any page is drawn
        unpacked += (size := unpacked_size(page, limits.UNPACKED_BYTES - unpacked))
        pages.skipped[Skip.SCANNED_PAGE] += not size and has_packed_content(page)  # it could not be unpacked
        reader.resolved_objects.clear()
    for first in range(0, count, _PAGES_AT_A_TIME):
        with _opened(content) as document:
            for number in range(first, min(first + _PAGES_AT_A_TIME, count)):
                readable += _add_page(document, number, reader.pages[number], notes, pages)
                reader.resolved_objects.clear()
    form = entry(reader.root_object, "/AcroForm")
    pages.add_unplaced(notes.unplaced(form))
    if not readable and (pages.skipped[Skip.SCANNED_PAGE] or not pages.has_text):
        raise RowError("has no page with readable text" + ("" if extra.ocr_version() else f"; {extra.INSTALL_OCR}"))
    pages.skipped[Skip.ATTACHMENT] += len(reader.attachments)
    pages.skipped[Skip.EMBEDDED_OBJECT] += entry(form, "/XFA") is not None


@contextmanager
def _opened(content: bytes) -> Iterator[pdfium.PdfDocument]:
    with _ONE_AT_A_TIME:
        document = _open(content)
    try:
        yield document
    finally:
        with _ONE_AT_A_TIME:
            document.close()


def _open(content: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
    raise RowError(ENCRYPTED if is_locked else DAMAGED)


def _add_page(document: pdfium.PdfDocument, number: int, parsed: PageObject, notes: Notes, pages: Pages) -> bool:
    """Returns whether it is readable."""
    annotations, unit = items(parsed, "/Annots"), entry(parsed, "/UserUnit")
    with _ONE_AT_A_TIME, closing(document[number]) as loaded:
        canvas = Canvas(loaded, unit if isinstance(unit, int | float) and unit > 0 else 1, restoring=pages.restoring)
        if pages.restoring:
            pages.add(own_page(canvas))
            return True
        drawn = DrawnPage(canvas, undrawn_covers(annotations), typed_places(annotations))
        found, frames = notes.of_page(annotations, [one.rect for one in drawn.sight.hidden], canvas)
    page, is_readable = drawn.finish(pages.skipped)
    draw_frames(page.picture, frames)
    pages.add(replace(page, notes=found))
    return is_readable
