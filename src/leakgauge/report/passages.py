"""A text as both review pages draw it: in passages for a person to read, and in marked pieces.

It is cut here, so their scripts never count code points.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.wording import printable

SHORTEST, LONGEST = 120, 400
_USUAL = 200
# A full stop after a short capitalized word ends a title or an initial.
_NO_TITLE = r"(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z]{2}\.)"
# From the best place to cut to the worst.
_BREAKS = (
    re.compile(rf"""[.!?…؟।。！？\n]{_NO_TITLE}(?:["'”’)]*\s+|(?<=[。！？\n]))"""),
    re.compile(r"[,;:.，、；،](?:\s+|(?<=[，、；]))"),
    re.compile(r"\s+"),
    re.compile(r"\W"),
)
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LETTER = regex.compile(r"\p{L}")
_LETTERS_FOR_DIRECTION = 2000
Piece = list[str]
"""[text], or [text, kind, label]."""


def split_passages(text: str, whole: Iterable[Span] = ()) -> list[tuple[int, int]]:
    """Every character lies in exactly one passage. A span of `whole` is cut only where nothing else can be."""
    if len(text) <= LONGEST:
        return [(0, len(text))]
    spans, cuts = SpanIndex(whole), [0]
    while len(text) - cuts[-1] > LONGEST:
        cuts.append(_next_cut(text, cuts[-1], lambda cut: not (spans and spans.holds(Span(cut - 1, cut + 1, "")))))
    return list(zip(cuts, [*cuts[1:], len(text)], strict=True))


def _next_cut(text: str, start: int, is_free: Callable[[int], bool]) -> int:
    first, last = start + SHORTEST, min(start + LONGEST, len(text) - SHORTEST)
    usual = min(start + _USUAL, last)
    for pattern in _BREAKS:
        if cut := next(filter(is_free, map(re.Match.end, pattern.finditer(text, usual - 1, last))), None):
            return cut
        if earlier := list(filter(is_free, map(re.Match.end, pattern.finditer(text, first - 1, last)))):
            return earlier[-1]
    return next(filter(is_free, range(last, first - 1, -1)), last)


class Stretch(NamedTuple):
    start: int
    end: int
    kind: str = ""
    """`entity`, `leak` or nothing."""
    label: str = ""


def stretches(spans: Iterable[Span], kind: str) -> list[Stretch]:
    return [Stretch(one.start, one.end, kind, one.label) for one in spans]


class MarkedText:
    """A later mark covers an earlier one."""

    def __init__(self, text: str, marks: Sequence[Stretch] = ()) -> None:
        self.text = text
        cuts = sorted({0, len(text), *(edge for mark in marks for edge in mark[:2])})
        owners: list[Stretch | None] = [None] * (len(cuts) - 1)
        for mark in marks:
            first, last = bisect_left(cuts, mark.start), bisect_left(cuts, mark.end)
            owners[first:last] = [mark] * (last - first)
        self._stretches: list[Stretch] = []
        place = 0
        for owner, run in groupby(owners):
            start, place = cuts[place], place + len(list(run))
            self._stretches.append((owner or Stretch(0, 0))._replace(start=start, end=cuts[place]))
        self._ends = [one.end for one in self._stretches]

    def between(self, start: int, end: int) -> list[Stretch]:
        inside = self._stretches[bisect_right(self._ends, start) : bisect_left(self._ends, end) + 1]
        clipped = (one._replace(start=max(one.start, start), end=min(one.end, end)) for one in inside)
        return [one for one in clipped if one.start < one.end]

    def piece(self, stretch: Stretch) -> Piece:
        text = display_text(self.text[stretch.start : stretch.end])
        return [text, stretch.kind, display_text(stretch.label)] if stretch.kind else [text]

    def pieces(self, start: int, end: int) -> list[Piece]:
        return [self.piece(one) for one in self.between(start, end)]

    def snippet(self, start: int, end: int, context: int) -> list[Piece]:
        first, last = self.widen(start, end, context)
        return [*[["…"]] * (first > 0), *self.pieces(first, last), *[["…"]] * (last < len(self.text))]

    def widen(self, start: int, end: int, context: int) -> tuple[int, int]:
        """By whole words, where the text has any."""
        first, last = max(start - context, 0), min(end + context, len(self.text))
        if first and (space := self.text.find(" ", first, start)) >= 0:
            first = space + 1
        if last < len(self.text) and (space := self.text.rfind(" ", end, last)) >= 0:
            last = space
        return first, last


class AlignedOutput(MarkedText):
    """The anonymized text, with what replaced each mask."""

    def __init__(self, output: str, masks: Sequence[Span], kept: Sequence[int], length: int) -> None:
        self._starts, self._stops = [0, *(one.end for one in masks)], [*(one.start for one in masks), length]
        self._kept = kept
        ends = [place + stop - start for place, start, stop in zip(kept, self._starts, self._stops, strict=True)]
        super().__init__(output, [Stretch(end, place, "entity") for end, place in zip(ends, kept[1:], strict=False)])

    def offset_of(self, original: int) -> int:
        gap = bisect_right(self._starts, original) - 1
        if original > self._stops[gap]:
            return self._kept[gap + 1]
        return self._kept[gap] + original - self._starts[gap] if original else 0


def align_output(text: str, masks: Sequence[Span], output: str) -> AlignedOutput | None:
    """None unless the text between the masks is all still there."""
    starts, stops = [0, *(one.end for one in masks)], [*(one.start for one in masks), len(text)]
    kept, reached = [], 0
    for start, stop in zip(starts, stops, strict=True):
        gap = text[start:stop]
        place = output.rfind(gap, reached) if start == starts[-1] else output.find(gap, reached)
        if place < 0:
            return None
        kept.append(place)
        reached = place + len(gap)
    return AlignedOutput(output, masks, kept, len(text)) if (kept[0], reached) == (0, len(output)) else None


def direction_of(text: str) -> str:
    """By most of the letters. The first alone would mislead in "[PERSON] قال"."""
    opening = text[:_LETTERS_FOR_DIRECTION]
    is_reversed = not opening.isascii() and 2 * len(_RIGHT_TO_LEFT.findall(opening)) > len(_LETTER.findall(opening))
    return "rtl" if is_reversed else "ltr"


def display_text(text: str) -> str:
    return printable(text.replace("\r\n", "\n"))
