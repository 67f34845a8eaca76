"""The words of a text, in the forms by which an output is compared with an original."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from leakgauge.measure.audit.align.placeholders import REDACTION_WORD, find_placeholders
from leakgauge.measure.audit.align.recover import prose_starts
from leakgauge.measure.audit.align.text import WORD
from leakgauge.text.normalization import fold_same_length, strip_marks

WordPair = tuple[str, str]
_STEM = 5
_MIN_CONTENT_WORD_LENGTH = 4  # shorter words are mostly function words
_MAX_WORDS_OF_A_BARE_VALUE = 3
_MIN_PROSE_KEPT = 0.7
_PLACEHOLDER_MARK = "\0"


@dataclass(frozen=True, repr=False)
class Wording:
    text: str

    @classmethod
    def of_output(cls, anonymized: str, original: str) -> Self:
        """Without its placeholders."""
        pieces, position = [], 0
        for start, end, *_ in find_placeholders(original, anonymized):
            pieces.append(anonymized[position:start])
            position = end
        return cls(f" {_PLACEHOLDER_MARK} ".join([*pieces, anonymized[position:]]))

    @property
    def has_placeholders(self) -> bool:
        return _PLACEHOLDER_MARK in self.text

    @cached_property
    def words(self) -> list[str]:
        return [word for piece in self._pieces for word in piece]

    @cached_property
    def pairs(self) -> set[WordPair]:
        """Of neighbouring words. None spans a placeholder."""
        return {pair for piece in self._pieces for pair in pairwise(piece)}

    @cached_property
    def stems(self) -> set[str]:
        """Of the content words, cut short so that a rewrite may inflect them."""
        return {word[:_STEM] for word in self.words if len(word) >= _MIN_CONTENT_WORD_LENGTH or _is_uncased(word)}

    @cached_property
    def prose(self) -> set[str]:
        """The stems of the words that are plainly no name, number or address."""
        found = (WORD.search(self.text, start) for start in prose_starts(self.text))
        return Wording(" ".join(match[0] for match in found if match)).stems

    @property
    def is_bare(self) -> bool:
        """It may be nothing but values, so its surrogate need not share a word with it."""
        return len(self.words) <= _MAX_WORDS_OF_A_BARE_VALUE or not self.prose

    def words_not_in(self, original: "Wording") -> set[str]:
        return {word for word in set(self.words) - set(original.words) if not REDACTION_WORD.fullmatch(word)}

    def keeps_prose_of(self, original: "Wording") -> bool:
        """Whether this may be `original` with only its values replaced."""
        if original.is_bare:
            return self.is_bare or (bool(original.stems & self.stems) and len(self.prose) <= len(original.words))
        return len(original.prose & self.stems) >= _MIN_PROSE_KEPT * len(original.prose)

    @cached_property
    def _pieces(self) -> list[list[str]]:
        pieces = fold_same_length(self.text).split(_PLACEHOLDER_MARK)
        return [[strip_marks(word) for word in WORD.findall(piece)] for piece in pieces]


def _is_uncased(word: str) -> bool:
    """In Chinese or Japanese each character counts as a word."""
    return word.isalpha() and word.upper() == word
