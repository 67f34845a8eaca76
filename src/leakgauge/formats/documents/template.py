"""A document without its text, and how the anonymized text is put back into it."""

import base64
import html
import json
import re
import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self
from urllib.parse import quote

from leakgauge.anonymize.tokens import TOKEN
from leakgauge.errors import InputError
from leakgauge.model.document import Edit

Escape = Literal["plain", "line", "text", "attribute", "comment", "url", "css", "word", "vtt", "srt"]
"""How a slot's text is spelled where it stands, so that no replacement can break the markup around it."""

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WEB_ADDRESS = re.compile(r"(?i)(?:https?|ftp)://[\w.-]+(?::\d+)?(?:[/?#]|$)|file:/|[\w.+-]+@[\w.-]+$")


def _line(text: str) -> str:
    return re.sub(r"[\r\n\v\f\x1c-\x1e\x85\u2028\u2029]+", " ", text)


def _text(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub(" ", text), quote=False)


def _url(text: str) -> str:
    """Word refuses a whole file for one link that is no URI. Quoted throughout, any text is a relative one."""
    return _text(quote(text, safe=":/?#@!$&()*+,;=" if _WEB_ADDRESS.match(text) else ""))


_ESCAPES: dict[Escape, Callable[[str], str]] = {
    "plain": str,
    "line": _line,
    "text": _text,
    "attribute": lambda text: _text(text).replace('"', "&quot;"),
    "comment": lambda text: _text(text).replace("--", "-&#45;"),
    "url": _url,
    "css": lambda text: re.sub(r"^\d|[^\w -]", lambda found: f"\\{ord(found[0]):06x}", text),
    "word": lambda text: re.sub(r"[^\w-]", "_", text),
    "vtt": lambda text: _text(_line(text)),
    "srt": lambda text: re.sub("-+>", "->", _line(text)),
}


SheetSource = Callable[[str], bytes]
"""Gives a stored page by its name."""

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
    sheets: Sequence[tuple[str, int, int]] = ()
    """For each page of a PDF or a picture: the name of its sheet, and where its text starts and ends."""

    def pack(self) -> str:
        """A series knows a document by these bytes, so one without pages stays in version 1."""
        parts = [self.kind, self.body, self.slots]
        content = json.dumps([2, *parts, self.sheets] if self.sheets else [1, *parts])
        return base64.b64encode(zlib.compress(content.encode())).decode()

    @classmethod
    def unpack(cls, packed: str) -> Self:
        kind, body, slots, sheets = _upgraded(*json.loads(zlib.decompress(base64.b64decode(packed))))
        return cls(kind, body, [Slot(*slot) for slot in slots], [tuple(sheet) for sheet in sheets])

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
            later = _break_marks(text, edit, [place[:2] for place in touched])
            for index, (start, end, number) in enumerate(touched):
                replacement = later.get(start, "") if index else edit.text
                cuts[number].append((max(edit.start, start) - start, min(edit.end, end) - start, replacement))
        return cuts


def _upgraded(version: int, *parts: Any) -> tuple[Any, ...]:
    """A stored template's parts in today's format. A PDF of version 1 has no pages, and comes back as text alone."""
    if version not in (1, 2):
        raise InputError("A document's template is from another version of leakgauge.")
    return parts if version == 2 else (*parts, [])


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
            return _MARKER.sub(lambda found: _ESCAPES[found[2]](values[int(found[1])]), body)  # type: ignore[index]
        case list():
            return [_filled(item, values) for item in body]
        case dict():
            return {name: _filled(item, values) for name, item in body.items()}
    return body


# An encrypted value may run over a line break. Its token stands where it began, and each later line gets a mark such as
# `[K7QA+2]`: two words of the token that ends in K7QA belong here. So `restore` finds the break again.
_BREAK_MARK = re.compile(r"\[([A-Z2-7]{4})\+([1-9][0-9]{0,3})\]")


def _break_marks(text: str, edit: Edit, slots: Sequence[tuple[int, int]]) -> dict[int, str]:
    """By their start, the marks for those of the edit's slots that follow a break."""
    gaps = [(end, start) for (_, end), (start, _) in pairwise(slots) if end < start]
    if not gaps or not TOKEN.fullmatch(edit.text) or not all(text[slice(*gap)].isspace() for gap in gaps):
        return {}
    starts = [start for _, start in gaps]
    words = {start: len(text[start:end].split()) for start, end in pairwise([*starts, edit.end])}
    return {start: f"[{edit.text[-5:-1]}+{count}]" for start, count in words.items() if count}


def spread(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """The edits that restore the tokens, with the marked words moved from each value to their marks."""
    numbers = defaultdict(list)
    for number, edit in enumerate(edits):
        numbers[text[edit.start : edit.end][-5:-1]].append(number)
    result = list(edits)
    for mark in reversed(list(_BREAK_MARK.finditer(text))):
        if before := bisect_right(numbers[mark[1]], mark.start(), key=lambda number: edits[number].end):
            number = numbers[mark[1]][before - 1]
            value = result[number].text
            cut = min((word.start() for word in list(re.finditer(r"\S+", value))[-int(mark[2]) :]), default=0)
            result[number] = replace(edits[number], text=value[:cut].rstrip())
            result.append(Edit(*mark.span(), "", value[cut:]))
    return sorted(result, key=lambda edit: edit.start)
