"""Cuts text into words, and words into overlapping windows of tokens. Training and detection share this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex
from tokenizers import Tokenizer

from leakgauge.detect.classifier.checkpoint import InferenceSettings
from leakgauge.text.normalization import HAN_AND_KANA

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{HAN_AND_KANA}]]"
# A run of letters and digits with their marks and invisible joiners, or one symbol with its repeats.
_WORD = regex.compile(
    rf"{_LETTER}[{_LETTER}\p{{M}}\u00ad\u200b-\u200d\u2060]*+(?<![\u00ad\u200b-\u200d\u2060])"
    rf"|{_LETTER}[{_LETTER}\p{{M}}]*+"
    r"|([^\s\p{Cc}\p{Cf}\p{Cs}])\1{0,80}+\p{M}*+",
    regex.V1,
)
_MAX_WORD_LENGTH = 48  # characters of one word; WordPiece gives up on long ones

_GAPS = _TOUCHING, _SPACE, _WIDE, _LINE = range(4)
_LOWER, _TITLE, _UPPER, _MIXED, _CODE, _SYMBOL, _DIGITS = range(7)
_DIGIT_CLASSES = (0, 0, 1, 2, 3, 4, 5, 5, 5, 6, 6, 7)  # by the number's length
_CONTINUATION = len(_GAPS)
_CLASS_COUNT = _DIGITS + max(_DIGIT_CLASSES) + 1
SHAPE_COUNT = (len(_GAPS) + 1) * _CLASS_COUNT


class Word(NamedTuple):
    start: int
    end: int
    pieces: tuple[int, ...]
    character_class: int
    gap: int


@dataclass(frozen=True, slots=True)
class Window:
    tokens: list[int]
    shapes: list[int]
    """Each token's word shape: its word's letter case or digit count, and the gap before it. All 0 if not in use."""
    words: list[Word]
    """The words that this window decides. Each word of a text is decided by exactly one window."""
    positions: list[int]
    """Where each of these words has its first token."""


class Windower:
    def __init__(self, tokenizer: Tokenizer, reading: InferenceSettings) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self._reading = reading
        probe = tokenizer.encode("a")
        special = probe.special_tokens_mask
        self._opening: list[int] = probe.ids[: special.index(0)]
        self._closing: list[int] = probe.ids[len(special) - special[::-1].index(0) :]
        self._capacity = reading.window - len(self._opening) - len(self._closing)
        self._margin = min(reading.margin, self._capacity // 4)
        self._tokenize = lru_cache(maxsize=20_000)(self._tokenize_word)

    def windows(self, text: str) -> Iterator[Window]:
        """Lazy, so that memory does not grow with the text."""
        pending: list[Word] = []
        size = decided = 0
        for word in self._words(text):
            while size + len(word.pieces) > self._capacity:
                cut = max(len(pending) - self._count_in_margin(reversed(pending)), decided + 1)
                yield self._window(pending, decided, cut)
                decided = self._count_in_margin(reversed(pending[:cut]))
                pending = pending[cut - decided :]
                size = sum(len(one.pieces) for one in pending)
            pending.append(word)
            size += len(word.pieces)
        if len(pending) > decided:
            yield self._window(pending, decided, len(pending))

    def _words(self, text: str) -> Iterator[Word]:
        previous_end = 0
        for match in _WORD.finditer(text):
            start, end = match.span()
            gap = _gap_class(text[previous_end:start]) if previous_end else _LINE
            spelling = text[start] if match.lastindex else text[start : min(end, start + _MAX_WORD_LENGTH)]
            pieces, character_class = self._tokenize(spelling, gap != _TOUCHING)
            if pieces:
                yield Word(start, end, pieces, character_class, gap)
                previous_end = end

    def _tokenize_word(self, spelling: str, spaced: bool) -> tuple[tuple[int, ...], int]:
        pieces = self._tokenizer.encode(" " * spaced + spelling, add_special_tokens=False).ids
        if len(pieces) > self._reading.word_pieces:
            pieces[self._reading.word_pieces - 1 : -1] = []  # the ending says more than the middle
        return tuple(pieces), _character_class(spelling)

    def _count_in_margin(self, words: Iterable[Word]) -> int:
        """How many of these words fit into the margin."""
        count = size = 0
        for word in words:
            size += len(word.pieces)
            if size > self._margin:
                break
            count += 1
        return count

    def _window(self, words: Sequence[Word], first: int, last: int) -> Window:
        tokens, shapes, positions = list(self._opening), [0] * len(self._opening), []
        for word in words:
            positions.append(len(tokens))
            tokens += word.pieces
            shapes.append(word.gap * _CLASS_COUNT + word.character_class)
            shapes += [_CONTINUATION * _CLASS_COUNT + word.character_class] * (len(word.pieces) - 1)
        tokens += self._closing
        shapes += [0] * len(self._closing)
        if not self._reading.word_shapes:
            shapes = [0] * len(tokens)
        return Window(tokens, shapes, list(words[first:last]), positions[first:last])


def _gap_class(space: str) -> int:
    if len(space) < 2 and space not in ("\n", "\r", "\t"):
        return _SPACE if space else _TOUCHING
    return _LINE if "\n" in space or "\r" in space else _WIDE


def _character_class(spelling: str) -> int:
    if spelling.isdigit():
        return _DIGITS + _DIGIT_CLASSES[min(len(spelling), len(_DIGIT_CLASSES) - 1)]
    if not spelling[0].isalnum():
        return _SYMBOL
    if any(map(str.isdigit, spelling)):
        return _CODE
    if spelling.isupper():
        return _UPPER
    if spelling.istitle():
        return _TITLE
    return _LOWER if spelling == spelling.lower() else _MIXED
