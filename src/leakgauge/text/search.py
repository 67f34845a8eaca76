"""Find many values in one pass over a text."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import ahocorasick

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.normalization import FoldedText

Occurrence = tuple[int, int]
Match = tuple[str, int, int]
# On a repetitive needle the automaton takes as many steps for each character as the needle is long.
_LONGEST_IN_AUTOMATON = 200


class Needles:
    def __init__(self, needles: Iterable[str]) -> None:
        self._automaton = ahocorasick.Automaton()
        self._periods: dict[str, int] = {}
        for needle in needles:
            if len(needle) <= _LONGEST_IN_AUTOMATON:
                self._automaton.add_word(needle, needle)
            else:
                self._periods[needle] = _period(needle)
        self._automaton.make_automaton()

    def find_in(self, haystack: str) -> Iterator[Match]:
        """Every match, overlapping ones too, in order of their ends."""
        short = self._find_short(haystack)
        long = [_find_long(needle, period, haystack) for needle, period in self._periods.items()]
        return heapq.merge(short, *long, key=lambda match: match[2]) if long else short

    def _find_short(self, haystack: str) -> Iterator[Match]:
        if len(self._automaton):
            for last, needle in self._automaton.iter(haystack):
                yield needle, last + 1 - len(needle), last + 1


def _period(needle: str) -> int:
    """The least shift at which the needle can overlap itself."""
    borders = [0] * len(needle)
    for index in range(1, len(needle)):
        border = borders[index - 1]
        while border and needle[index] != needle[border]:
            border = borders[border - 1]
        borders[index] = border + (needle[index] == needle[border])
    return len(needle) - borders[-1]


def _find_long(needle: str, period: int, haystack: str) -> Iterator[Match]:
    """In a run of matches, each further one costs only the period that it adds."""
    tail = needle[-period:]
    start = haystack.find(needle)
    while start >= 0:
        end = start + len(needle)
        yield needle, start, end
        start = start + period if haystack.startswith(tail, end) else haystack.find(needle, start + 1)


def locate(text: FoldedText, values: Mapping[str, bool], needles: Needles | None = None) -> dict[str, list[Occurrence]]:
    """Where each folded value stands as whole words, in offsets of the original.

    `values` tells for each whether it was written in lower case. If not, it is a name, and
    does not match the everyday word that shares its letters. `needles` saves building them for each text.
    """
    found: dict[str, list[Occurrence]] = defaultdict(list)
    for value, first, stop in (needles or Needles(values)).find_in(text.folded):
        if text.is_word_edge(first) and text.is_word_edge(stop):
            start, end = text.starts[first], text.ends[stop - 1]
            if values[value] or value not in ALL_LANGUAGES.ordinary_words or not text.original[start:end].islower():
                found[value].append((start, end))
    return dict(found)
