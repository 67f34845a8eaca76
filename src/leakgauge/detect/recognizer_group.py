"""Runs many recognizers on a text, with the pre-checks of all done in one pass."""

from collections import defaultdict
from collections.abc import Iterable

import ahocorasick

from leakgauge.model.spans import Span
from leakgauge.text.patterns import PatternRecognizer, Recognizer
from leakgauge.text.view import NormalizedView, Stretch


class RecognizerGroup:
    """Finds what its members would find one by one, in the same order."""

    def __init__(self, members: Iterable[Recognizer]) -> None:
        self._members = list(members)
        self._by_keyword: dict[str, list[int]] = defaultdict(list)
        self._by_digits: list[tuple[int, int]] = []
        by_substring: dict[str, list[int]] = defaultdict(list)
        for index, member in enumerate(self._members):
            if not isinstance(member, PatternRecognizer):
                self._by_digits.append((0, index))
            elif member.substrings:
                for substring in member.substrings:
                    by_substring[substring].append(index)
            elif member.needed_words:
                for word in member.needed_words:
                    self._by_keyword[word].append(index)
            else:
                self._by_digits.append((member.min_digits, index))
        self._keywords = frozenset(self._by_keyword)
        self._substrings = ahocorasick.Automaton()
        for substring, indexes in by_substring.items():
            self._substrings.add_word(substring, (len(substring), indexes))
        self._substrings.make_automaton()

    def find(self, view: NormalizedView) -> list[Span]:
        places = self._places_of_substrings(view.lower)
        due = {index for digits, index in self._by_digits if digits <= view.most_digits}
        due.update(places, *(self._by_keyword[word] for word in view.words & self._keywords))
        spans: list[Span] = []
        for index in sorted(due):
            member = self._members[index]
            if index in places and isinstance(member, PatternRecognizer):
                spans += member.find(view, sorted(places[index]))
            else:
                spans += member.find(view)
        return spans

    def _places_of_substrings(self, text: str) -> dict[int, list[Stretch]]:
        places: dict[int, list[Stretch]] = defaultdict(list)
        if len(self._substrings):
            for last, (length, indexes) in self._substrings.iter(text):
                for index in indexes:
                    places[index].append((last + 1 - length, last + 1))
        return places
