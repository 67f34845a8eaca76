"""A PDF's annotations and form fields, as notes. Those that show their text on the page get a place there."""

import html
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from leakgauge.formats.documents.pages.page import Note, Pixels, Place
from leakgauge.formats.documents.pdf.canvas import Canvas, Region
from leakgauge.formats.documents.pdf.objects import Rect, entry, hidden_notes, items, numbers, text_of
from leakgauge.formats.skipped import Skip
from leakgauge.model import limits

_LEFT_OUT = {
    "/FileAttachment": Skip.ATTACHMENT,
    **dict.fromkeys(("/Ink", "/Stamp"), Skip.PICTURE),
    **dict.fromkeys(("/Sound", "/Movie", "/Screen", "/RichMedia", "/3D"), Skip.EMBEDDED_OBJECT),
}
_PASSWORD, _PUSH_BUTTON = 1 << 13, 1 << 16
_FONT_SIZE = re.compile(r"(\d{1,4}(?:\.\d*)?)\s+Tf")
_USUAL_SIZE = 11
Frame = tuple[Region, bool]
"""The border of a field, and whether it is a box that is ticked."""


class Notes:
    def __init__(self, skipped: Counter[Skip]) -> None:
        self._skipped = skipped
        self._seen, self._hidden = set[tuple[str, str]](), set[tuple[str, str]]()

    def of_page(self, notes: list[Any], hidden_text: Sequence[Rect], canvas: Canvas) -> tuple[list[Note], list[Frame]]:
        found: list[Note] = []
        frames: list[Frame] = []
        for note, is_hidden in zip(notes, hidden_notes(notes, hidden_text), strict=True):
            if entry(note, "/Subtype") != "/Widget":
                self._skipped[Skip.HIDDEN_TEXT] += is_hidden and bool(
                    text_of(note, "/Contents") or text_of(note, "/RC")
                )
                found += [] if is_hidden else self._annotation(note, canvas)
            elif is_hidden:
                self._hidden.add(_name_and_value(note))
            else:
                kind = _inherited(note, "/FT")
                self._skipped[Skip.PICTURE] += kind == "Sig" and entry(note, "/V") is not None
                found += self._field(note, () if kind == "Btn" else _places(note, canvas))
                is_box = kind == "Btn" and not _has_flag(note, _PUSH_BUTTON)
                if is_box or numbers(entry(note, "/MK"), "/BC"):
                    is_ticked = is_box and (text_of(note, "/AS") or _inherited(note, "/V")) not in ("", "Off")
                    frames += [(canvas.region(rect), is_ticked) for rect in typed_places([note])]
        return found, frames

    def unplaced(self, form: Any) -> list[Note]:
        """The fields that are on no page. This comes last."""
        found = [
            note
            for field in _fields(items(form, "/Fields"))
            if _name_and_value(field) not in self._hidden
            for note in self._field(field, ())
        ]
        self._skipped[Skip.HIDDEN_TEXT] += sum(bool(value) for _, value in self._hidden - self._seen)
        return found

    def _field(self, widget: Any, places: tuple[Place, ...]) -> list[Note]:
        name, value = field = _name_and_value(widget)
        if _has_flag(widget, _PASSWORD):
            self._hidden.add(field)
        elif value and (places or field not in self._seen):
            self._seen.add(field)
            return [Note(name, value, None, places, is_named=True)]
        return []

    def _annotation(self, note: Any, canvas: Canvas) -> list[Note]:
        kind = str(entry(note, "/Subtype"))
        if kind in _LEFT_OUT:
            self._skipped[_LEFT_OUT[kind]] += 1
        if kind == "/Popup":  # it repeats its parent
            return []
        rich = html.unescape(re.sub(r"<[^<>]*>", "", text_of(note, "/RC").replace("</p>", "\n")))
        return [
            Note("Author", text_of(note, "/T"), "person"),
            Note("Subject", text_of(note, "/Subj")),
            Note("Note", text_of(note, "/Contents") or rich, None, _places(note, canvas)),
            Note("Link", text_of(entry(note, "/A"), "/URI"), "url"),
        ]


def typed_places(notes: Sequence[Any]) -> list[Rect]:
    edges = (numbers(note, "/Rect") for note in notes if entry(note, "/Subtype") in ("/Widget", "/FreeText"))
    return [Rect.around(one) for one in edges if len(one) == 4]


def draw_frames(picture: Pixels, frames: Sequence[Frame]) -> None:
    for region, is_ticked in frames:
        if (field := picture[region]).size:
            field[[0, -1]] = field[:, [0, -1]] = 90
            high, wide = (side // 4 for side in field.shape[:2])
            if is_ticked:
                field[high : len(field) - high, wide : field.shape[1] - wide] = 0


def _places(note: Any, canvas: Canvas) -> tuple[Place, ...]:
    turn = entry(entry(note, "/MK"), "/R") or entry(note, "/Rotate")
    radians = math.radians(turn // 90 * 90 if isinstance(turn, int) else 0)
    boxes = [canvas.box(rect, canvas.angle(math.cos(radians), math.sin(radians))) for rect in typed_places([note])]
    size = float(found[1]) if (found := _FONT_SIZE.search(_inherited(note, "/DA"))) else 0
    line = 1.15 * (size or _USUAL_SIZE) * canvas.scale
    # The border stays when the field is covered.
    boxes = [
        box._replace(left=box.left + 3, top=box.top + 2, right=box.right - 3, bottom=box.bottom - 2) for box in boxes
    ]
    return tuple(Place(box, (0, 0, 0), min(line, box.height)) for box in boxes if min(box.width, box.height) > 0)


def _fields(fields: list[Any]) -> Iterator[Any]:
    waiting, visited = fields[::-1], set()
    while waiting:
        field = waiting.pop()
        if id(field) not in visited:
            visited.add(id(field))
            waiting += items(field, "/Kids")[::-1]
            yield field


def _inherited(widget: Any, key: str) -> str:
    """A widget inherits what it lacks from the fields above it."""
    for _ in range(limits.NESTING):
        if widget is None or text_of(widget, key):
            break
        widget = entry(widget, "/Parent")
    return text_of(widget, key)


def _has_flag(widget: Any, flag: int) -> bool:
    return (flags := _inherited(widget, "/Ff")).isdecimal() and bool(int(flags) & flag)


def _name_and_value(widget: Any) -> tuple[str, str]:
    return _inherited(widget, "/T"), _inherited(widget, "/V")
