"""The parts of an input that are neither read as records nor failed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple


class _Wording(NamedTuple):
    unit: str
    description: str


class Skip(Enum):
    """Why a part is not read. In lower case, a member's name is the reason that reports store."""

    HIDDEN_FILE = _Wording("files", "hidden files and Office's lock files")
    HIDDEN_FOLDER = _Wording("folders", "hidden folders")
    RUN_FOLDER = _Wording("folders", "folders of leakgauge's own results")
    REPEATED_FOLDER = _Wording("folders", "links that lead to a folder already read, or to one above it")
    NOT_A_FILE = _Wording("files", "broken links, pipes and devices")
    OTHER_FORMAT = _Wording("files", "files of another format")
    EMPTY_FILE = _Wording("files", "files without records")
    OTHER_SHEET = _Wording("sheets", "other sheets of a workbook")
    ABOVE_HEADER = _Wording("lines", "lines above the header")
    OUTSIDE_HEADER = _Wording("cells", "cells to the right of the header's last column")
    COMMENT = _Wording("lines", "comment lines")
    WRAPPER_FIELD = _Wording("fields", "fields beside the list of records in a JSON object")
    NESTED_RECORD = _Wording("items", "objects with a text field of their own, inside a record")
    SCANNED_PAGE = _Wording("pages", "PDF pages whose text cannot be read without the extra leakgauge[ocr]")
    BLANKED_AREA = _Wording("areas", "areas of pages that were not read as text, such as photographs and signatures")
    HIDDEN_TEXT = _Wording("items", "pieces of text that a document hides, covers or marks as deleted")
    PICTURE = _Wording("items", "pictures in documents")
    EMBEDDED_OBJECT = _Wording("items", "charts and other objects embedded in documents")
    ATTACHMENT = _Wording("items", "attachments")
    ENCODED_DATA = _Wording("items", "encoded files inside a document's text")
    SCRIPT = _Wording("items", "scripts and macros, and data meant for them")
    FIELD_CODE = _Wording("items", "the codes of Word fields, whose text stays")
    MAIL_HEADER = _Wording("items", "mail headers for routing and tracing")
    METADATA = _Wording("items", "parts of documents that hold only metadata, such as custom properties")
    UNKNOWN_MARKUP = _Wording("items", "markup and style rules that are not known to be harmless")


@dataclass(frozen=True)
class PageTally:
    """Of PDFs and pictures."""

    count: int = 0
    read_by_ocr: int = 0
    blanked: float = 0
    """The sum of the pages' blanked shares."""

    def __add__(self, other: "PageTally") -> "PageTally":
        return PageTally(self.count + other.count, self.read_by_ocr + other.read_by_ocr, self.blanked + other.blanked)

    def warnings(self) -> Iterator[str]:
        if share := self.blanked and self.blanked / self.count:
            amount = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
            yield f"Blanked, because it was not read as text: {amount} of the pages' area."
        if self.read_by_ocr:
            yield (
                f"Pages read by OCR: {self.read_by_ocr:,} of {self.count:,}. OCR's errors are outside the estimate, "
                "so an identifier that it misread may be visible, and in no figure."
            )


@dataclass(frozen=True)
class Reading:
    """What reading one document gave, besides its text."""

    skipped: Counter[Skip] = field(default_factory=Counter)
    pages: PageTally = PageTally()


@dataclass(frozen=True)
class Skipped:
    """Holds no name and no content, so it may go into any report."""

    reason: str
    unit: str
    count: int

    @property
    def sentence(self) -> str:
        return f"Skipped {Skip[self.reason.upper()].value.description}: {self.count:,}."


def list_skipped(counts: Counter[Skip]) -> list[Skipped]:
    return [Skipped(skip.name.lower(), skip.value.unit, counts[skip]) for skip in Skip if counts[skip]]
