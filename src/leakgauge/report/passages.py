"""Cuts a text into passages of a sentence or a few, for a person to read one at a time."""

import re
from collections.abc import Callable, Iterable

from leakgauge.model.spans import Span, SpanIndex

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
