"""Labelled places in a text. Offsets count code points, and the end is exclusive."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from leakgauge.model.labels import PARENT


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: int
    end: int
    label: str
    score: float = 1.0


def resolve_overlaps(spans: Iterable[Span]) -> list[Span]:
    """Sorted, disjoint spans over exactly the same characters: spans that overlap become one.

    It takes the label of its longest part; between equals, the higher score, then a child label.
    """
    return [group[0] if len(group) == 1 else _union(group, end) for group, end in _overlapping_groups(spans)]


class SpanIndex:
    """Spans, ready to be asked what they have in common with another."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = resolve_overlaps(spans)
        self._starts = [span.start for span in self._spans]
        self._ends = [span.end for span in self._spans]

    def __bool__(self) -> bool:
        return bool(self._spans)

    def touching(self, span: Span) -> list[Span]:
        return self._spans[bisect_right(self._ends, span.start) : bisect_left(self._starts, span.end)]

    def holds(self, span: Span) -> bool:
        index = bisect_right(self._starts, span.start) - 1
        return index >= 0 and span.end <= self._ends[index]


def _overlapping_groups(spans: Iterable[Span]) -> Iterator[tuple[list[Span], int]]:
    group: list[Span] = []
    end = 0
    for span in sorted((span for span in spans if span.end > span.start), key=lambda span: span.start):
        if group and span.start >= end:
            yield group, end
            group = []
        group.append(span)
        end = max(end, span.end)
    if group:
        yield group, end


def _union(group: list[Span], end: int) -> Span:
    best = max(group, key=_rank)
    return Span(group[0].start, end, best.label, best.score)


def _rank(span: Span) -> tuple[int, float, bool, str]:
    return span.end - span.start, span.score, span.label in PARENT, span.label
