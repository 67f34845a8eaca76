"""Finds where many values stand in a text, in one pass."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import ahocorasick

from leakgauge.model.labels import OTHER, PARENT
from leakgauge.model.outcomes import Candidate
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.normalization import FoldedText, fold, trim_punctuation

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


@dataclass(frozen=True)
class GroundedValue:
    folded: str
    candidate: Candidate
    lower_case: bool
    occurrences: list[Occurrence]
    """Empty for an invented value."""


def ground(text: FoldedText, candidates: Iterable[Candidate]) -> list[GroundedValue]:
    """One entry for each distinct value, in an order that does not depend on the candidates'."""
    folded = [(fold(candidate.value), candidate) for candidate in candidates]
    # A judge may quote a value with the punctuation around it; that does not make the value invented.
    trimmed = {value: trim_punctuation(value) for value, _ in folded}
    lower_case: dict[str, bool] = defaultdict(bool)
    for value, candidate in folded:
        for spelling in (value, trimmed[value]) if trimmed[value] else ():
            lower_case[spelling] |= candidate.value.islower()
    occurrences = locate(text, lower_case)

    groups: dict[str, list[Candidate]] = defaultdict(list)
    for value, candidate in folded:
        groups[value if value in occurrences else trimmed[value]].append(candidate)
    return [
        GroundedValue(value, min(group, key=_most_specific_first), lower_case[value], occurrences.get(value, []))
        for value, group in sorted(groups.items())
    ]


def _most_specific_first(candidate: Candidate) -> tuple[object, ...]:
    label = candidate.label
    return label == OTHER, label not in PARENT, label, candidate.reasoning, candidate.value
