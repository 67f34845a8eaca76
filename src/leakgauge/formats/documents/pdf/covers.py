"""Annotations that hide what is beneath them, and those that are hidden themselves."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from leakgauge.formats.documents.pdf.objects import entry, numbers

_HIDDEN, _NO_VIEW = 2, 32
_MARKERS = ("/Highlight", "/Underline", "/StrikeOut", "/Squiggly", "/Redact", "/Link")


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Sequence[float]) -> "Box":
        return cls(min(points[::2]), min(points[1::2]), max(points[::2]), max(points[1::2]))

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.top - self.bottom)

    def holds_middle_of(self, other: "Box") -> bool:
        across, up = (other.left + other.right) / 2, (other.bottom + other.top) / 2
        return self.left <= across <= self.right and self.bottom <= up <= self.top


def undrawn_covers(notes: Iterable[Any]) -> list[Box]:
    """Those that drawing the page does not show: marks for redaction, and fills that PDFium leaves to the reader."""
    return [
        box
        for note in notes
        if _kind(note) == "/Redact"
        or (_is_filled(note) and entry(note, "/AP") is None and _kind(note) not in ("/Square", "/Circle"))
        for box in _boxes(note)
    ]


def hidden_notes(notes: Sequence[Any], hidden_text: Sequence[Box]) -> list[bool]:
    """The note of a marker or a link often quotes the text that it marks, and so goes with it."""
    covers: list[Box] = []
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
    return isinstance(flags, int) and bool(flags & (_HIDDEN | _NO_VIEW))


def _is_filled(note: Any) -> bool:
    opacity = entry(note, "/CA")
    is_opaque = not isinstance(opacity, int | float) or opacity >= 0.9
    fill = numbers(note, "/C" if _kind(note) == "/FreeText" else "/IC")
    return bool(fill) and is_opaque and _kind(note) not in ("/Line", "/PolyLine") and not _is_switched_off(note)


def _boxes(note: Any) -> list[Box]:
    corners, rectangle = numbers(note, "/QuadPoints"), numbers(note, "/Rect")
    lines = [Box.around(corners[at : at + 8]) for at in range(0, len(corners) - 7, 8)]
    return lines or ([Box.around(rectangle)] if len(rectangle) == 4 else [])
