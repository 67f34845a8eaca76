"""A page as it is stored between reading and writing. It shows the original words, so it is personal data."""

import io
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from leakgauge.errors import InputError
from leakgauge.formats.documents.pages.page import Box, Pixels, Place
from leakgauge.formats.documents.template import SheetSource, Template
from leakgauge.model.document import Edit

_VERSION = 1


class Placed(NamedTuple):
    """A stretch of the page's text."""

    start: int
    end: int
    place: Place


@dataclass(frozen=True, repr=False)
class Sheet:
    picture: Pixels
    dpi: float
    placed: Sequence[Placed]
    """In the order of the text. A form's field may have several places."""

    def pack(self) -> bytes:
        content = io.BytesIO()
        head = zlib.compress(json.dumps([_VERSION, self.dpi, self.placed]).encode())
        content.write(len(head).to_bytes(4) + head)
        Image.fromarray(self.picture).save(content, "PNG", compress_level=1)
        return content.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        end_of_head = 4 + int.from_bytes(packed[:4])
        version, dpi, placed = json.loads(zlib.decompress(packed[4:end_of_head]))
        if version != _VERSION:
            raise InputError("A stored page is from another version of leakgauge.")
        return cls(
            np.array(Image.open(io.BytesIO(packed[end_of_head:]), formats=["PNG"])),
            dpi,
            [
                Placed(start, end, Place(Box(*box), typeset and tuple(typeset), line_height))
                for start, end, (box, typeset, line_height) in placed
            ],
        )


class EditedPage(NamedTuple):
    sheet: Sheet
    text: str
    edits: Sequence[Edit]
    """Sorted and disjoint. One that began on an earlier page has no text."""


def edited_pages(template: Template, text: str, edits: Sequence[Edit], sheet_of: SheetSource) -> Iterator[EditedPage]:
    """With one picture in memory at a time."""
    first = 0
    for name, start, end in template.sheets:
        while first < len(edits) and edits[first].end <= start:
            first += 1
        own = []
        for number in range(first, len(edits)):
            if (edit := edits[number]).start >= end:
                break
            new = edit.text if edit.start >= start else ""
            own.append(replace(edit, start=max(edit.start - start, 0), end=min(edit.end, end) - start, text=new))
        yield EditedPage(Sheet.unpack(sheet_of(name)), text[start:end], own)
