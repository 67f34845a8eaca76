"""Rules that hold in one language only, and the test of whether a stretch of text is in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from leakgauge.model.spans import Span
from leakgauge.text.languages import BESIDES_ENGLISH, PROFILES
from leakgauge.text.patterns import PatternRecognizer, any_of
from leakgauge.text.view import NormalizedView, Stretch

_REACH = 120


def reads_as(code: str, view: NormalizedView, start: int, end: int, *, unless_english: bool = False) -> bool:
    """Whether the words around are rather this language's than English or another supported language's.

    With `unless_english`, it is enough that they are no more English.
    """
    words = set(view.letters[max(start - _REACH, 0) : end + _REACH].split())

    def hits(language: str) -> int:
        return len(words & PROFILES[language].frequent_words)

    own, english = hits(code), hits("en")
    return own >= english if unless_english else own > english and own >= max(map(hits, BESIDES_ENGLISH))


@dataclass(frozen=True, kw_only=True)
class LocalRecognizer(PatternRecognizer):
    """A pattern whose words mean something else in other languages."""

    language: str
    unless_english: bool = False

    def find(self, view: NormalizedView, places: Iterable[Stretch] | None = None) -> Iterable[Span]:
        # Most English text is ruled out here, before the pattern is compiled.
        if not self.unless_english and _words_unlike_english(self.language).isdisjoint(view.words):
            return ()
        return [
            span
            for span in super().find(view, places)
            if reads_as(self.language, view, span.start, span.end, unless_english=self.unless_english)
        ]


@cache
def _words_unlike_english(code: str) -> frozenset[str]:
    return PROFILES[code].frequent_words - PROFILES["en"].frequent_words


def in_any_case(words: Iterable[str]) -> str:
    """A recognizer's pattern is ASCII, where É is no capital of é."""
    return f"(?iu:{any_of(set(words))})"


def keywords_of(phrases: Iterable[str]) -> set[str]:
    """The longest word of each phrase, as a view splits it."""
    return {max(re.findall(r"[^\W\d_]+", phrase.lower()), key=len) for phrase in phrases}
