"""Find many values in one pass over a text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import ahocorasick

from leakgauge.filter.folding import FoldedText
from leakgauge.filter.vocabulary import EVERYDAY_WORDS

Occurrence = tuple[int, int]


class Needles:
    def __init__(self, needles: Iterable[str]) -> None:
        self._automaton = ahocorasick.Automaton()
        for needle in needles:
            self._automaton.add_word(needle, needle)
        self._automaton.make_automaton()

    def find_in(self, haystack: str) -> Iterator[tuple[str, int, int]]:
        """Every match, overlapping ones too, in order of their ends."""
        if len(self._automaton):
            for last, needle in self._automaton.iter(haystack):
                yield needle, last + 1 - len(needle), last + 1


def locate(text: FoldedText, values: Mapping[str, bool]) -> dict[str, list[Occurrence]]:
    """Where each folded value stands as whole words, in offsets of the original.

    `values` tells for each whether it was written in lower case. If not, it is a name, and
    does not match the everyday word that shares its letters.
    """
    found: dict[str, list[Occurrence]] = defaultdict(list)
    for value, first, stop in Needles(values).find_in(text.folded):
        if text.is_word_edge(first) and text.is_word_edge(stop):
            start, end = text.starts[first], text.ends[stop - 1]
            if values[value] or value not in EVERYDAY_WORDS or not text.original[start:end].islower():
                found[value].append((start, end))
    return dict(found)
