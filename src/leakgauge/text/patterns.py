"""What a recognizer is, the kind that most are (a pattern with context words and a checksum), and how many are run."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import groupby
from typing import Protocol

import ahocorasick

from leakgauge.model.spans import Span
from leakgauge.text.view import NormalizedView, Stretch

SURE = 0.95
"""A checksum or an unmistakable form says what the value is."""
CUED = 0.92
"""The words just before it say so."""
CONFIRMED = 0.9
"""Its form says so, and a word nearby or a list of valid values agrees."""
CERTAIN = 0.85
"""From here on, a match outranks a model's span and any harmless form."""
LIKELY = 0.7
"""The form alone says so."""
UNKNOWN_KIND = 0.55
"""It has the form of a code, and nothing says of what."""
POSSIBLE = 0.4
"""Masked only where the user names the label, or lowers its threshold."""
ONLY_IN_CONTEXT = 0.0

# Patterns are ASCII, so that a number is found where it touches Chinese or Thai; these add the other alphabets.
UPPER = "A-ZÀ-ÖØ-ÞĀ-ɏΑ-ΩЀ-Я"
LOWER = "a-zß-öø-ɏά-ωа-џḀ-ỿ"
LETTER = UPPER + LOWER
START = r"(?<!\w)(?<!\d[-.])(?<!\b0,)"
"""Not inside a word or a longer number. A comma may part the cells of a row."""
END = r"(?!\w|[-.]\d)"

WordList = str | Collection[str]
"""A string holds words separated by spaces."""

_CONTEXT_BEFORE = 48
_CONTEXT_AFTER = 24


class Recognizer(Protocol):
    @property
    def labels(self) -> Collection[str]:
        """The labels that it finds well enough for a run to rely on it alone."""

    def find(self, view: NormalizedView) -> Iterable[Span]: ...


@dataclass(frozen=True)
class PatternRecognizer:
    label: str
    pattern: str
    """Where it has a group named `value`, only that group is the span."""
    score: float
    context: WordList = ""
    """Words, any of which near a match confirms it."""
    check: Callable[[str], object] | None = None
    min_digits: int = 0
    """Pre-check: a match has at least so many digits, and only the text around such numbers is searched."""
    substrings: tuple[str, ...] = ()
    """Pre-check: a match holds one of these lower-case strings, and only the text around them is searched."""
    keywords: WordList = ""
    """Pre-check: the text holds one of these words."""
    margin: int = 0
    """How far a match may extend from the word that holds its digits or its substring."""
    covers_label: bool = True
    """False when most values of the label take other forms."""

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label,) if self.covers_label else ()

    @cached_property
    def needed_words(self) -> frozenset[str]:
        """Unless this is empty, it finds nothing in a text that has none of them."""
        return _as_set(self.keywords) if self.score else self._context

    def find(self, view: NormalizedView, places: Iterable[Stretch] | None = None) -> Iterable[Span]:
        """`places` says where its substrings stand, in order, if the caller knows."""
        if view.most_digits < self.min_digits or (self.needed_words and self.needed_words.isdisjoint(view.words)):
            return ()
        spans = []
        for stretch in self._stretches_to_search(view) if places is None else view.widen(places, self.margin):
            for match in self._regex.finditer(view.text, *stretch):
                start, end = match.span("value" if "value" in self._regex.groupindex else 0)
                score = CONFIRMED if self._context and has_word_nearby(self._context, view, start, end) else self.score
                if score and (self.check is None or self.check(view.text[start:end])):
                    spans.append(Span(start, end, self.label, score))
        return spans

    def _stretches_to_search(self, view: NormalizedView) -> list[Stretch]:
        if not self.substrings:
            return view.around_numbers(self.min_digits, self.margin) if self.min_digits else [(0, len(view.text))]
        if not self._substrings.search(view.lower):
            return []
        return view.widen(map(re.Match.span, self._substrings.finditer(view.lower)), self.margin)

    @cached_property
    def _substrings(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, self.substrings)))

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.ASCII)

    @cached_property
    def _context(self) -> frozenset[str]:
        return _as_set(self.context)


def has_word_nearby(words: frozenset[str], view: NormalizedView, start: int, end: int) -> bool:
    return not words.isdisjoint(view.letters[max(start - _CONTEXT_BEFORE, 0) : end + _CONTEXT_AFTER].split())


def any_of(words: WordList) -> str:
    """A pattern for one of these words, the longest first. With no words, it never matches."""
    return _by_common_prefix(sorted(_as_set(words))) if words else "(?:(?!))"


def _by_common_prefix(words: list[str]) -> str:
    """`re` tries alternatives one by one, so words that begin alike share one."""
    branches = []
    for first, group in groupby(filter(None, words), key=lambda word: word[0]):
        rests = [word[1:] for word in group]
        branches.append(re.escape(first) + (_by_common_prefix(rests) if len(rests) > 1 else re.escape(rests[0])))
    return f"(?:{'|'.join(branches)}{'|' if '' in words else ''})"


def any_capitalized(words: WordList) -> str:
    return any_of([word.title() for word in _as_set(words)])


def stdnum_check(module: str) -> Callable[[str], bool]:
    """The check of one python-stdnum module, imported when first needed."""
    return lambda value: bool(import_module(f"stdnum.{module}").is_valid(" ".join(value.split())))


def digits_of(value: str) -> str:
    return "".join(filter(str.isdigit, value))


def _as_set(words: WordList) -> frozenset[str]:
    return frozenset(words.split() if isinstance(words, str) else words)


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
