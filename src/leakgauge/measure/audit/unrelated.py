"""Tells an output that is no version of its record's text. It holds none of the values, so it would score as clean."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from leakgauge.measure.audit.alignment import WORD
from leakgauge.measure.audit.placeholders import REDACTION_WORD, find_placeholders
from leakgauge.measure.audit.recover import prose_starts
from leakgauge.text.normalization import fold_same_length, strip_marks

MISSING = "the anonymized text is missing"
ERROR_MESSAGE = "the anonymized text is an error message"
UNRELATED = "the anonymized text is unrelated to the original"
MISPLACED = "the anonymized text belongs to another row"

# What pandas, R, databases, JavaScript and spreadsheets write for no value.
_NO_VALUE = re.compile(
    r"\W{0,3}(?:nan|nat|n/?a|none|null|nil|undefined|true|false|object object)\W{0,3}|#[a-z/0]{3,6}[!?]|\\N", re.I
)
_FAILURE = re.compile(
    r"error|exception|traceback|fail(?:ed|ure)|timeout|timed out|exceeded|overloaded|unavailable|unauthori[sz]ed"
    r"|forbidden|denied|invalid|too many requests|bad (?:gateway|request)|not found|(?:http|status)\W+[45]\d\d"
    r"|skipped|pending|sorry|i (?:cannot|can.t)"
)
_MIN_SHARED = 0.1
_LONG_TEXT = 12  # content words, among which one may turn up in any other text by chance

WordPair = tuple[str, str]
_STEM = 5
_MIN_CONTENT_WORD_LENGTH = 4  # shorter words are mostly function words
_MAX_WORDS_OF_A_BARE_VALUE = 3
_MIN_PROSE_KEPT = 0.7
_HOLE = "\0"


@dataclass(frozen=True, repr=False)
class Wording:
    """The words of a text, in the forms by which an output is compared with an original."""

    text: str

    @classmethod
    def of_output(cls, anonymized: str, original: str) -> Self:
        """Without its placeholders."""
        pieces, position = [], 0
        for start, end, *_ in find_placeholders(original, anonymized):
            pieces.append(anonymized[position:start])
            position = end
        return cls(f" {_HOLE} ".join([*pieces, anonymized[position:]]))

    @property
    def has_placeholders(self) -> bool:
        return _HOLE in self.text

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
        pieces = fold_same_length(self.text).split(_HOLE)
        return [[strip_marks(word) for word in WORD.findall(piece)] for piece in pieces]


def _is_uncased(word: str) -> bool:
    """In Chinese or Japanese each character counts as a word."""
    return word.isalpha() and word.upper() == word


def reason_to_reject(original: str, anonymized: str) -> str | None:
    """What the two texts show by themselves. `other_records` adds what the whole column shows."""
    if anonymized.strip() == original.strip():
        return None
    old, new = Wording(original), Wording.of_output(anonymized, original)
    is_blank = not (new.words or new.has_placeholders)
    if _NO_VALUE.fullmatch(anonymized.strip()) or (is_blank and not (old.is_bare and anonymized.strip())):
        return MISSING
    shared = len(old.stems & new.stems)
    new_failure_words = set(_FAILURE.findall(anonymized.lower())) - set(_FAILURE.findall(original.lower()))
    if new_failure_words and 2 * shared <= len(new.stems) and (old.is_bare or not new.keeps_prose_of(old)):
        return ERROR_MESSAGE
    if not new.words_not_in(old) or (old.words and new.keeps_prose_of(old)):
        return None
    return UNRELATED if shared < max(1 if len(old.stems) <= _LONG_TEXT else 2, _MIN_SHARED * len(new.stems)) else None
