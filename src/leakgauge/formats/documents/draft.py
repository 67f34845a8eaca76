"""What a reader builds: the record's text, and for each piece of it the marker that takes its place in the markup."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from leakgauge.formats.documents.escapes import Escape
from leakgauge.formats.documents.template import Slot, Template, marker
from leakgauge.formats.encodings import without_surrogates
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError
from leakgauge.model import limits
from leakgauge.model.spans import Span

DAMAGED = "is damaged, or is not what its name says"
ENCRYPTED = "is encrypted"

# Pasted into text: a data URL, a word of a raw mail header, a PGP message, uuencode, and base64 in lines or in one
# piece. No detector can read them.
_ENCODED = re.compile(
    r"\bdata:[\w.+-]{1,40}/[\w.+-]{1,80}(?:;[\w=-]{1,40}){0,4},[^\s\"')]+"
    r"|=\?[\w*-]{1,40}\?[bBqQ]\?[^?\s]+\?="
    r"|-----BEGIN PGP MESSAGE-----(?:[^-]|-(?!----))*+(?:-----END PGP MESSAGE-----)?"
    r"|^begin [0-7]{3} .*\n(?:[ -`]+\r?\n)+(?:\s*end\b)?"
    r"|^(?:[> ]{0,8}[A-Za-z0-9+/]{60,}\r?\n){2,}(?:[> ]{0,8}[A-Za-z0-9+/]+=*\r?$)?"
    r"|(?<![A-Za-z0-9+/])(?=[A-Z0-9+/]{0,40}[a-z])[A-Za-z0-9+/]{200,}=*",
    re.MULTILINE,
)


@dataclass(frozen=True, repr=False)
class Document:
    text: str
    marked: tuple[Span, ...]
    """What is personal by where it stands."""
    template: Template
    skipped: Counter[Skip]


@dataclass(eq=False, repr=False)
class Section:
    """Text that is read in one flow, such as a body or a footnote."""

    draft: "Draft"
    parts: list[str] = field(default_factory=list)
    length: int = 0
    places: list[tuple[int, int]] = field(default_factory=list)
    """Each slot's number and start."""

    def add(self, text: str, escape: Escape, label: str | None = None, spelling: str | None = None) -> str:
        """Returns the marker. With a label, the text is hidden whatever the detector finds."""
        slot = self.draft.new_slot(text, label, spelling)
        self.place(slot)
        return "" if slot is None else marker(slot, escape)

    def place(self, slot: int | None) -> None:
        if slot is not None:
            self.places.append((slot, self.length))
            self.context(self.draft.pieces[slot].text)

    def context(self, text: str) -> None:
        """Text that the detector reads, and that has no slot: a caption, or the tab between two cells."""
        if text:
            self.draft.count_characters(len(text))
            self.parts.append(text)
            self.length += len(text)

    def separate(self, separator: str = "\n") -> None:
        if self.parts and not self.parts[-1].endswith(("\n", separator)):
            self.context(separator)


@dataclass(frozen=True, repr=False)
class _Piece:
    text: str
    label: str | None
    spelling: str | None


class Draft:
    def __init__(self) -> None:
        self.skipped = Counter[Skip]()
        self.pieces: list[_Piece] = []
        self._sections: list[Section] = []
        self._values = Section(self)
        self._slots_of_values: dict[tuple[str, str | None], int | None] = {}
        self._characters = 0

    def section(self) -> Section:
        self._sections.append(Section(self))
        return self._sections[-1]

    def value(self, caption: str, text: str, escape: Escape, label: str | None = None) -> str:
        """The marker of a text outside any flow, such as an author. Each is read once, on a line at the end."""
        key = (text.strip(), label)
        if key not in self._slots_of_values:
            slot = self._slots_of_values[key] = self.new_slot(*key)
            if slot is not None:
                self._values.context(f"{caption}: ")
                self._values.place(slot)
                self._values.context("\n")
        slot = self._slots_of_values[key]
        return "" if slot is None else marker(slot, escape)

    def new_slot(self, text: str, label: str | None = None, spelling: str | None = None) -> int | None:
        """None where there is no text."""
        text, left_out = _ENCODED.subn("", without_surrogates(text))
        self.skipped[Skip.ENCODED_DATA] += left_out
        if not text:
            return None
        self.pieces.append(_Piece(text, label, spelling))
        return len(self.pieces) - 1

    def count_characters(self, added: int) -> None:
        self._characters += added
        if self._characters > limits.TEXT_CHARACTERS:
            raise RowError(limits.too_long(limits.TEXT_CHARACTERS))

    def finish(self, kind: str, body: Any) -> Document:
        texts: list[str] = []
        starts: dict[int, list[int]] = defaultdict(list)
        offset = 0
        for section in (*self._sections, self._values):
            if section.places:
                section.separate()
                for slot, start in section.places:
                    starts[slot].append(offset + start)
                texts.append("".join(section.parts))
                offset += section.length + 1
        slots = [Slot(starts[number], len(one.text), one.spelling) for number, one in enumerate(self.pieces)]
        marked = [
            Span(start, start + slot.length, piece.label)
            for slot, piece in zip(slots, self.pieces, strict=True)
            if piece.label
            for start in slot.starts
        ]
        return Document("\n".join(texts), tuple(sorted(marked)), Template(kind, body, slots), +self.skipped)
