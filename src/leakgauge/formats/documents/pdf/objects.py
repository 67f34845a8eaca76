"""What is read with pypdf: what a page unpacks to, and the annotations that hide something or are hidden."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from pypdf import PageObject
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, StreamObject

from leakgauge.formats.documents.decoding import decode
from leakgauge.formats.table import RowError
from leakgauge.model import limits

_PAINTING = re.compile(rb"(?<=[\s)\]>])(?:[fFbBsS]\*?|T[jJ]|['\"]|Do|BI|sh)(?![^\s(\[</])")
_DRAWN = re.compile(rb"(/[^\s/]+)\s+Do\b")
_HIDDEN, _NO_VIEW = 2, 32
_MARKERS = ("/Highlight", "/Underline", "/StrikeOut", "/Squiggly", "/Redact", "/Link")


def entry(holder: Any, key: str) -> Any:
    """Any object may be missing, or of another type than it should be."""
    return holder[key] if isinstance(holder, DictionaryObject) and key in holder else None


def items(holder: Any, key: str) -> list[Any]:
    found = entry(holder, key)
    return [item.get_object() for item in found] if isinstance(found, ArrayObject) else []


def text_of(holder: Any, key: str) -> str:
    return _as_text(entry(holder, key))


def numbers(holder: Any, key: str) -> list[float]:
    return [float(item) for item in items(holder, key) if isinstance(item, int | float)]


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


def unpacked_size(page: PageObject, most: int) -> int:
    """It is added up before PDFium parses the page, as nothing could stop that. A form counts each time it is drawn."""
    total = drawings = 0
    waiting: list[tuple[Any, Any, int, frozenset[int]]]
    waiting = [(stream, page, 1, frozenset([id(stream)])) for stream in _contents(page)]
    while waiting:
        stream, holder, times, around = waiting.pop()
        content = stream.get_data()
        total += times * len(content)
        if total > most:
            raise RowError(limits.UNPACKS_TOO_FAR)
        drawings += times * sum(1 for _ in islice(_PAINTING.finditer(content), limits.PAGE_ITEMS + 1))
        if drawings > limits.PAGE_ITEMS:
            raise RowError(limits.PAGE_TOO_FULL)
        holder = stream if "/Resources" in stream else holder
        for name, count in Counter(_DRAWN.findall(content)).items():
            drawn = _named(entry(entry(holder, "/Resources"), "/XObject"), name)
            if isinstance(drawn, StreamObject) and entry(drawn, "/Subtype") == "/Form" and id(drawn) not in around:
                waiting.append((drawn, holder, times * count, around | {id(drawn)}))
    return total


def has_packed_content(page: PageObject) -> bool:
    return any(len(stream._data) > 20 for stream in _contents(page))


def _contents(page: PageObject) -> list[Any]:
    return [one for one in (entry(page, "/Contents"), *items(page, "/Contents")) if isinstance(one, StreamObject)]


def _named(objects: Any, name: bytes) -> Any:
    spelled = re.sub(rb"#([0-9a-fA-F]{2})", lambda code: bytes.fromhex(code[1].decode()), name)
    return entry(objects, spelled.decode(errors="replace"))


class Rect(NamedTuple):
    """On the PDF's own axes."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Sequence[float]) -> "Rect":
        return cls(min(points[::2]), min(points[1::2]), max(points[::2]), max(points[1::2]))

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.top - self.bottom)

    @property
    def longer_side(self) -> float:
        return max(self.right - self.left, self.top - self.bottom)

    def holds_middle_of(self, other: "Rect") -> bool:
        across, up = (other.left + other.right) / 2, (other.bottom + other.top) / 2
        return self.left <= across <= self.right and self.bottom <= up <= self.top


def undrawn_covers(notes: Iterable[Any]) -> list[tuple[Rect, bool]]:
    """Those that drawing the page does not show: marks for redaction, and fills that PDFium leaves to the reader.

    Each comes with whether it is such a mark.
    """
    return [
        (box, _kind(note) == "/Redact")
        for note in notes
        if _kind(note) == "/Redact"
        or (_is_filled(note) and entry(note, "/AP") is None and _kind(note) not in ("/Square", "/Circle"))
        for box in _boxes(note)
    ]


def hidden_notes(notes: Sequence[Any], hidden_text: Sequence[Rect]) -> list[bool]:
    """The note of a marker or a link often quotes the text that it marks, and so goes with it."""
    covers: list[Rect] = []
    hidden = []
    for note in reversed(notes):
        boxes = _boxes(note)
        quotes = _kind(note) in _MARKERS and any(box.holds_middle_of(one) for box in boxes for one in hidden_text)
        is_covered = any(cover.holds_middle_of(box) for box in boxes for cover in covers) and _kind(note) != "/Text"
        hidden.append(quotes or is_covered or _is_switched_off(note))
        covers += boxes if _kind(note) == "/Redact" or _is_filled(note) else []
    return hidden[::-1]


def _kind(note: Any) -> str:
    return str(entry(note, "/Subtype"))


def _is_switched_off(note: Any) -> bool:
    flags = entry(note, "/F")
    return (isinstance(flags, int) and bool(flags & (_HIDDEN | _NO_VIEW))) or _is_hidden_layer(entry(note, "/OC"))


def _is_hidden_layer(layer: Any) -> bool:
    if not (reference := getattr(layer, "indirect_reference", None)):
        return False
    settings = entry(entry(reference.pdf.root_object, "/OCProperties"), "/D")
    is_on, is_off = (reference in (entry(settings, key) or ()) for key in ("/ON", "/OFF"))
    return is_off or (entry(settings, "/BaseState") == "/OFF" and not is_on)


def _is_filled(note: Any) -> bool:
    opacity = entry(note, "/CA")
    is_opaque = not isinstance(opacity, int | float) or opacity >= 0.9
    fill = numbers(note, "/C" if _kind(note) == "/FreeText" else "/IC")
    return bool(fill) and is_opaque and _kind(note) not in ("/Line", "/PolyLine") and not _is_switched_off(note)


def _boxes(note: Any) -> list[Rect]:
    corners, rectangle = numbers(note, "/QuadPoints"), numbers(note, "/Rect")
    lines = [Rect.around(corners[at : at + 8]) for at in range(0, len(corners) - 7, 8)]
    return lines or ([Rect.around(rectangle)] if len(rectangle) == 4 else [])
