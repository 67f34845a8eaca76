"""A document without its text, and how the anonymized text is put back into it."""

import base64
import json
import re
import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from leakgauge.errors import InputError
from leakgauge.formats.documents.escapes import ESCAPES, Escape
from leakgauge.formats.documents.wrapped import marks
from leakgauge.model.document import Edit

_VERSION = 1
# Noncharacters, which XML admits. Readers copy no free text into a template, so a file cannot bring its own.
_MARKER = re.compile("\ufdd0(\\d+)([a-z]+)\ufdd1")


def marker(slot: int, escape: Escape) -> str:
    return f"\ufdd0{slot}{escape}\ufdd1"


class Slot(NamedTuple):
    starts: Sequence[int]
    """Where its text stands in the record. A stored template may name several places for one slot."""
    length: int
    spelling: str | None = None
    """For white space and hyphens: how the file spells what the record has in plain form."""


@dataclass(frozen=True)
class Template:
    kind: str
    body: Any
    """JSON values, whose strings hold the slots' markers. Only the kind's writer knows the shape."""
    slots: Sequence[Slot]

    def pack(self) -> str:
        content = json.dumps([_VERSION, self.kind, self.body, self.slots])
        return base64.b64encode(zlib.compress(content.encode())).decode()

    @classmethod
    def unpack(cls, packed: str) -> Self:
        version, kind, body, slots = json.loads(zlib.decompress(base64.b64decode(packed)))
        if version != _VERSION:
            raise InputError("A document's template is from another version of leakgauge.")
        return cls(kind, body, [Slot(*slot) for slot in slots])

    def fill(self, text: str, edits: Sequence[Edit]) -> Any:
        """The body, with each slot's part of the edited text in place of its marker."""
        cuts = self._cuts(text, edits)
        values = [
            slot.spelling
            if slot.spelling and number not in cuts
            else _edited(text[slot.starts[0] : slot.starts[0] + slot.length], cuts.get(number, []))
            for number, slot in enumerate(self.slots)
        ]
        return _filled(self.body, values)

    def _cuts(self, text: str, edits: Sequence[Edit]) -> dict[int, list[tuple[int, int, str]]]:
        """For each slot, what goes and what comes. A value across several slots is replaced in the first of them."""
        places = sorted((at, at + slot.length, number) for number, slot in enumerate(self.slots) for at in slot.starts)
        starts, ends = [start for start, _, _ in places], [end for _, end, _ in places]
        cuts = defaultdict(list)
        for edit in edits:
            touched = places[bisect_right(ends, edit.start) : bisect_left(starts, edit.end)]
            later = marks(text, edit, [place[:2] for place in touched])
            for index, (start, end, number) in enumerate(touched):
                replacement = later.get(start, "") if index else edit.text
                cuts[number].append((max(edit.start, start) - start, min(edit.end, end) - start, replacement))
        return cuts


def _edited(text: str, cuts: list[tuple[int, int, str]]) -> str:
    """Cuts overlap only where a slot has several places. All that either covers goes, for one replacement."""
    parts, done = [], 0
    for start, end, replacement in sorted(cuts, key=lambda cut: (cut[0], not cut[2])):
        if start >= done:
            parts += [text[done:start], replacement]
        done = max(done, end)
    return "".join(parts) + text[done:]


def _filled(body: Any, values: Sequence[str]) -> Any:
    match body:
        case str():
            return _MARKER.sub(lambda found: ESCAPES[found[2]](values[int(found[1])]), body)  # type: ignore[index]
        case list():
            return [_filled(item, values) for item in body]
        case dict():
            return {name: _filled(item, values) for name, item in body.items()}
    return body
