"""Makes one document of a file's pages."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from leakgauge.formats.documents.draft import ENCODED, Draft, ParsedDocument, Section
from leakgauge.formats.documents.pages.layout import arrange
from leakgauge.formats.documents.pages.page import Note, Page, Place
from leakgauge.formats.documents.pages.sheet import Placed, Sheet
from leakgauge.formats.encodings import without_surrogates
from leakgauge.formats.skipped import PageTally, Skip

Keep = Callable[[bytes], str]
"""Stores a packed sheet, and returns its name."""


class Pages:
    def __init__(self, keep: Keep, *, restoring: bool = False) -> None:
        self.restoring = restoring
        """The file is a run's output on its way back to its owner, so nothing in it is blanked."""
        self._keep, self._draft = keep, Draft()
        self.skipped = self._draft.skipped
        self._written: list[str] = []
        self._unplaced = ""
        self._sheets: list[tuple[str, Section]] = []
        self._tally = PageTally()

    @property
    def has_text(self) -> bool:
        return bool(self._draft.pieces)

    def add(self, page: Page) -> None:
        section = self._draft.section()
        text, placed = self._flow(page)
        written = [_add_line(section, text, None)]
        for note in page.notes:
            written.append(self._add_note(section, note, placed))
        self._written.append("".join(written))
        self._sheets.append((self._keep(Sheet(page.picture, page.dpi, placed).pack()), section))
        self.skipped[Skip.BLANKED_AREA] += page.blanked_areas
        self._tally += PageTally(1, page.has_ocr, page.blanked_share)

    def add_unplaced(self, notes: Iterable[Note]) -> None:
        """Those that are on no page."""
        section = self._draft.section()
        self._unplaced += "".join(self._add_note(section, note, []) for note in notes)

    def finish(self, kind: str) -> ParsedDocument:
        document = self._draft.finish(kind, "\f".join(self._written) + self._unplaced)
        sheets = [(name, section.start, section.start + section.length) for name, section in self._sheets]
        return replace(document, template=replace(document.template, sheets=sheets), pages=self._tally)

    def _flow(self, page: Page) -> tuple[str, list[Placed]]:
        """Encoded data leaves the text. Its words stay placed, as empty stretches, and so are covered."""
        arranged = [(without_surrogates(word.text), word.place, after) for word, after in arrange(page)]
        while True:
            text, placed = _joined(arranged)
            if not (found := [one.span() for one in ENCODED.finditer(text)]):
                return text, placed
            self.skipped[Skip.ENCODED_DATA] += len(found)
            arranged = [
                ("" if any(start < one.end and one.start < end for start, end in found) else word, place, after)
                for (word, place, after), one in zip(arranged, placed, strict=True)
            ]

    def _add_note(self, section: Section, note: Note, placed: list[Placed]) -> str:
        text, left_out = ENCODED.subn("", without_surrogates(note.text))
        self.skipped[Skip.ENCODED_DATA] += left_out
        if not (text := re.sub(r"\r\n?|\f", "\n", text.strip())):
            return ""
        if note.is_named:
            caption = section.add(note.caption, "line")
        else:
            section.context(caption := note.caption)
        section.context(": ")
        start = section.length
        written = _add_line(section, text, note.label)
        placed += [Placed(start, section.length - 1, place) for place in note.places if written]
        return f"{caption}: {written}"


def _joined(arranged: list[tuple[str, Place, str]]) -> tuple[str, list[Placed]]:
    placed, start = [], 0
    for word, place, after in arranged:
        placed.append(Placed(start, start + len(word), place))
        start += len(word) + len(after)
    return "".join(word + after for word, _, after in arranged), placed


def _add_line(section: Section, text: str, label: str | None) -> str:
    if not (written := section.add(text, "plain", label)):
        return ""
    section.context("\n")
    return f"{written}\n"
