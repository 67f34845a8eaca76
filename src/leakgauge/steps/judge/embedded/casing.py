"""Restores letter case for a cased model, which finds few names in lower case or in capitals."""

import re
from collections.abc import Callable

_LINE = re.compile(r"[^\n]+")
_WORD = re.compile(r"(?<![\w'@/])(?<!\w\.)[^\W\d_]{2,}(?![\w@]|\.\w|://)")
# A sentence's first letter, and an initial.
_OPENING = re.compile(r"(?:^|(?<=[.!?] ))[a-z](?![\w.]{0,64}@)|(?<= )[b-z](?=\.? )")
_SHORTEST_NAME = 4
_LONGEST_ABBREVIATION = 4


class Recaser:
    """Spells each word the way the model's vocabulary, which is sorted by frequency, saw it most."""

    def __init__(self, rank: Callable[[str], int | None]) -> None:
        self._rank = rank

    def __call__(self, text: str) -> str:
        """A text of the same length."""
        return _LINE.sub(lambda line: self._recase_line(line[0]), text)

    def is_common_word(self, word: str) -> bool:
        """Whether this is an everyday lower-case word."""
        return self._rank(word) is not None or self._is_inflected(word)

    def _recase_line(self, line: str) -> str:
        words = _WORD.findall(line)
        if not any(word.istitle() for word in words):
            return _OPENING.sub(
                lambda match: match[0].upper(), _WORD.sub(lambda word: self._usual_spelling(word[0]), line)
            )
        # Among ordinary words, short capitals are an abbreviation.
        return _WORD.sub(lambda word: self._usual_spelling(word[0]) if _is_long_upper_case(word[0]) else word[0], line)

    def _usual_spelling(self, word: str) -> str:
        spellings = (word.lower(), word.title(), word.upper())
        known = [(rank, spelling) for spelling in spellings if (rank := self._rank(spelling)) is not None]
        if known:
            usual = min(known)[1]
        elif self._is_inflected(word.lower()):
            usual = word.lower()
        else:
            usual = word.title() if len(word) >= _SHORTEST_NAME else word
        return usual if len(usual) == len(word) else word

    def _is_inflected(self, word: str) -> bool:
        stems = (word.removesuffix(ending) for ending in ("s", "es", "d", "ed", "ing", "ly") if word.endswith(ending))
        return any(len(stem) > 3 and (self._rank(stem) or self._rank(stem + "e")) for stem in stems)


def _is_long_upper_case(word: str) -> bool:
    return word.isupper() and len(word) > _LONGEST_ABBREVIATION
