"""What a reader builds: the record's text, and for each piece of it the marker that takes its place in the markup."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from leakgauge.formats.documents.template import Escape, Slot, Template, marker
from leakgauge.formats.encodings import without_surrogates
from leakgauge.formats.skipped import PageTally, Skip
from leakgauge.formats.table import RowError
from leakgauge.model import limits
from leakgauge.model.spans import Span

DAMAGED = "is damaged, or is not what its name says"
ENCRYPTED = "is encrypted"

# Pasted into text: a data URL, a word of a raw mail header, a PGP message, uuencode, and base64 in lines or in one
# piece. No detector can read them.
ENCODED = re.compile(
    r"\bdata:[\w.+-]{1,40}/[\w.+-]{1,80}(?:;[\w=-]{1,40}){0,4},[^\s\"')]+"
    r"|=\?[\w*-]{1,40}\?[bBqQ]\?[^?\s]+\?="
    r"|-----BEGIN PGP MESSAGE-----(?:[^-]|-(?!----))*+(?:-----END PGP MESSAGE-----)?"
    r"|^begin [0-7]{3} .*\n(?:[ -`]+\r?\n)+(?:\s*end\b)?"
    r"|^(?:[> ]{0,8}[A-Za-z0-9+/]{60,}\r?\n){2,}(?:[> ]{0,8}[A-Za-z0-9+/]+=*\r?$)?"
    r"|(?<![A-Za-z0-9+/])(?=[A-Z0-9+/]{0,40}[a-z])[A-Za-z0-9+/]{200,}=*",
    re.MULTILINE,
)
_FONT_WORDS = """
    antiqua aptos arabic arial batang baskerville black blinkmacsystemfont bold book bookman caladea calibri cambria
    candara carlito century cjk comic condensed consolas console constantia corbel courier cursive dejavu dengxian
    devanagari display emoji fantasy franklin freesans garamond geneva georgia gill gothic grande hei helvetica
    hindi impact inherit inter italic jhenghei lato liberation light linotype lohit lucida malgun mangal math medium
    meiryo menlo micro microsoft mincho mingliu monaco mono monospace ms mt narrow neue new noto nsimsun old open
    opensymbol palatino pingfang pmingliu pro roboto roman sans sc schoolbook segoe semibold serif simhei simsun source
    style symbol system tahoma times trebuchet ubuntu ui unicode verdana webdings wenquanyi wingdings yahei yu apple
    ｍｓ 明朝 ゴシック 宋体 黑体 等线 游明朝 游ゴシック 2 3
"""
_USUAL_FONTS = frozenset(_FONT_WORDS.split())
_CONTACT = re.compile(r"(?i)\s*(mailto|tel):([^?]*)")


@dataclass(frozen=True, repr=False)
class ParsedDocument:
    text: str
    marked: tuple[Span, ...]
    """What is personal by where it stands."""
    template: Template
    skipped: Counter[Skip]
    encodings: set[str]
    """Those that it was read in without declaring them."""
    pages: PageTally = field(default_factory=PageTally)


@dataclass(eq=False, repr=False)
class Section:
    """Text that is read in one flow, such as a body or a footnote."""

    draft: "Draft"
    parts: list[str] = field(default_factory=list)
    length: int = 0
    has_slots: bool = False
    start: int = 0
    """In the record's text, once the draft is finished."""

    def add(self, text: str, escape: Escape, label: str | None = None, spelling: str | None = None) -> str:
        """Returns the marker. With a label, the text is hidden whatever the detector finds."""
        return _marker(self.new_slot(text, label, spelling), escape)

    def new_slot(self, text: str, label: str | None, spelling: str | None = None, caption: str = "") -> int | None:
        """None where there is no text."""
        text, left_out = ENCODED.subn("", without_surrogates(text))
        self.draft.skipped[Skip.ENCODED_DATA] += left_out
        if not text:
            return None
        self.context(caption)
        self.draft.pieces.append(_Piece(self, self.length, len(text), label, spelling))
        self.has_slots = True
        self.context(text)
        return len(self.draft.pieces) - 1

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
    section: Section
    start: int
    length: int
    label: str | None
    spelling: str | None


class Draft:
    def __init__(self) -> None:
        self.skipped = Counter[Skip]()
        self.encodings: set[str] = set()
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
            self._slots_of_values[key] = self._values.new_slot(*key, caption=f"{caption}: ")
            if self._slots_of_values[key] is not None:
                self._values.context("\n")
        return _marker(self._slots_of_values[key], escape)

    def count_characters(self, added: int) -> None:
        self._characters += added
        if self._characters > limits.TEXT_CHARACTERS:
            raise RowError(limits.too_long(limits.TEXT_CHARACTERS))

    def finish(self, kind: str, body: Any) -> ParsedDocument:
        sections, offset = [one for one in (*self._sections, self._values) if one.has_slots], 0
        for section in sections:
            section.separate()
            section.start = offset
            offset += section.length + 1
        slots, marked = [], []
        for piece in self.pieces:
            start = piece.section.start + piece.start
            slots.append(Slot([start], piece.length, piece.spelling))
            if piece.label:
                marked.append(Span(start, start + piece.length, piece.label))
        text = "\n".join("".join(section.parts) for section in sections)
        return ParsedDocument(text, tuple(sorted(marked)), Template(kind, body, slots), +self.skipped, self.encodings)


def _marker(slot: int | None, escape: Escape) -> str:
    return "" if slot is None else marker(slot, escape)


def font_name(draft: Draft, name: str, escape: Escape) -> str:
    """A detector takes Georgia for a place, so the usual fonts are not shown to it."""
    is_usual = _USUAL_FONTS.issuperset(filter(None, re.split("[ ;-]", name.lower())))
    return name if is_usual else draft.value("Font", name, escape)


def link_target(draft: Draft, target: str, escape: Escape) -> str:
    """It is always hidden: a path or a query can name someone in ways that no detector knows."""
    if contact := _CONTACT.match(target):
        scheme = contact[1].lower()
        label = "email" if scheme == "mailto" else "phone_number"
        return f"{scheme}:{draft.value('Link', unquote(contact[2]), escape, label)}"
    return draft.value("Link", unquote(target) if escape == "url" else target, escape, "url")
