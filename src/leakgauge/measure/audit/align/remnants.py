"""Find what an alignment calls replaced although it is still in the output: moved, reformatted or partly masked."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz.distance import Postfix, Prefix

from leakgauge.measure.audit.align.text import WORD
from leakgauge.text.languages import ENGLISH
from leakgauge.text.normalization import strip_marks

PLACEHOLDER_MARK = "\t"
"""Stands for a placeholder in inserted text."""

_CALENDAR_WORDS = frozenset(word[:length] for word in ENGLISH.months[0] for length in (3, None))
_PHRASE = 3
_MIN_REMNANT_LENGTH = 4
_HASH = re.compile(r"[0-9a-f]{16,}")


class Insertions:
    """The text that the tool inserted."""

    def __init__(self, inserted: Sequence[str]) -> None:
        self._phrases: set[tuple[str, ...]] = set()
        for text in inserted:
            words = [strip_marks(word) for word in WORD.findall(text)]
            for length in range(1, _PHRASE + 1):
                phrases = zip(*(words[shift:] for shift in range(length)), strict=False)
                self._phrases.update(one for one in phrases if length == _PHRASE or any(map(_is_distinctive, one)))
            # Numbers and months count only as a whole: "aged 47" has a 47 in it, but "3 May 1999" no 3.
            self._phrases.update(tuple(run) for distinctive, run in groupby(words, _is_distinctive) if not distinctive)

    def remnants_of(self, removed: str, inserted: str) -> Iterator[tuple[int, int]]:
        """The parts of `removed` that are in what took its place, or in any other insertion. Both are flattened."""
        if not self._phrases:
            return
        found = list(WORD.finditer(removed))
        words = tuple(strip_marks(word[0]) for word in found)
        length = min(_PHRASE, len(words))
        replacement = _Replacement(inserted)
        for at, (match, word) in enumerate(zip(found, words, strict=True)):
            if at + length <= len(words) and words[at : at + length] in self._phrases:
                yield match.start(), found[at + length - 1].end()
            if replacement.holds(word) or (len(word) > 2 and _is_distinctive(word) and (word,) in self._phrases):
                yield match.span()
            else:
                yield from (
                    (match.start() + start, match.start() + end) for start, end in replacement.parts_of(match[0])
                )


def _is_distinctive(word: str) -> bool:
    """One surrogate date shares a day, a month or a year with another real one by chance."""
    return len(word) > 4 if word.isdigit() else word not in _CALENDAR_WORDS


class _Replacement:
    """The text that took the place of some words."""

    def __init__(self, inserted: str) -> None:
        found = list(WORD.finditer(inserted))
        self._words = {strip_marks(word[0]) for word in found}
        self._unspaced = "".join(strip_marks(word[0]) for word in found)
        # The 1 of a surrogate date is no remnant of a 12, but the 1 of *1 is.
        self._pieces = {
            word[0]
            for word in found
            if len(word[0]) > 2
            or len(found) == 1
            or not word[0].isdigit()
            or PLACEHOLDER_MARK in inserted[max(word.start() - 1, 0) : word.end() + 1]
        } - _CALENDAR_WORDS

    def holds(self, word: str) -> bool:
        return word in self._words or (len(word) >= _MIN_REMNANT_LENGTH and word in self._unspaced)

    def parts_of(self, word: str) -> Iterator[tuple[int, int]]:
        for piece in self._pieces:
            # A hash whose length is no multiple of 8 has characters of the original attached.
            enough = 1 if _HASH.search(piece) and len(piece) % 8 else min(_MIN_REMNANT_LENGTH, len(piece))
            if (head := Prefix.similarity(word, piece)) >= enough:
                yield 0, head
            if (tail := Postfix.similarity(word, piece)) >= enough:
                yield len(word) - tail, len(word)
            if len(piece) >= _MIN_REMNANT_LENGTH and (inside := word.find(piece)) >= 0:
                yield inside, inside + len(piece)
