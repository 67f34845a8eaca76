"""Drawing pages and OCR are slow, and a run reads its input several times. So the cache keeps what a file gave."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import astuple

from leakgauge.errors import StepError
from leakgauge.formats.documents import extra
from leakgauge.formats.documents.draft import ParsedDocument
from leakgauge.formats.documents.template import Template
from leakgauge.formats.skipped import PageTally, Skip
from leakgauge.model.spans import Span
from leakgauge.storage.cache import Cache
from leakgauge.storage.hashing import code_version, digest


class Readings:
    """With no cache, they last as long as this object, and the pages' sheets only if it `keeps_sheets`."""

    def __init__(self, cache: Cache | None = None, *, keeps_sheets: bool = False) -> None:
        self._cache, self._keeps_sheets = cache, keeps_sheets
        self._sheets: dict[str, bytes] = {}
        self._in_memory: dict[str, ParsedDocument] = {}

    def of(self, content: bytes, kind: str, read: Callable[[], ParsedDocument]) -> ParsedDocument:
        name = digest([hashlib.sha256(content).hexdigest(), kind, code_version(), extra.ocr_version()])
        if not self._cache:
            return self._in_memory.get(name) or self._in_memory.setdefault(name, read())
        if stored := self._cache.get("pages", name):
            document = _unpacked(stored)
            if all(self._cache.get("pages", sheet) for sheet, _, _ in document.template.sheets):
                return document
        self._cache.put("pages", name, _packed(document := read()))
        return document

    def keep_sheet(self, sheet: bytes) -> str:
        name = sheet_name(sheet)
        if self._cache:
            self._cache.put("pages", name, sheet)
        elif self._keeps_sheets:
            self._sheets[name] = sheet
        return name

    def sheet(self, name: str) -> bytes:
        if not (sheet := self._cache.get("pages", name) if self._cache else self._sheets.get(name)):
            raise StepError("A cached page is gone. Run again.")
        return sheet


def sheet_name(sheet: bytes) -> str:
    return hashlib.sha256(sheet).hexdigest()


def _packed(document: ParsedDocument) -> bytes:
    marked = [(span.start, span.end, span.label) for span in document.marked]
    skipped = {skip.name: count for skip, count in document.skipped.items()}
    return json.dumps([document.text, marked, document.template.pack(), skipped, astuple(document.pages)]).encode()


def _unpacked(stored: bytes) -> ParsedDocument:
    text, marked, template, skipped, pages = json.loads(stored)
    counts = Counter({Skip[name]: count for name, count in skipped.items()})
    spans = tuple(Span(*span) for span in marked)
    return ParsedDocument(text, spans, Template.unpack(template), counts, set(), PageTally(*pages))
