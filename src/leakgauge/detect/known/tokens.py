"""A text or a value as words and numbers, compared without letter case, accents or separators."""

import unicodedata
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, Protocol

import regex

from leakgauge.text.normalization import UNSPACED_SCRIPTS

_UNSPACED = rf"{UNSPACED_SCRIPTS}\p{{Hangul}}"
_TOKEN = regex.compile(rf"[0-9]+|[{_UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+", regex.V1)
_IS_UNSPACED = regex.compile(rf"[{_UNSPACED}]")
_ACCENT = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_WITHOUT_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_WIDEST_GAP = 3
_DIGITS_TO_REGROUP = 6


class Token(NamedTuple):
    start: int
    end: int
    written: str
    plain: str


class Stretch(NamedTuple):
    """The numbers of its first and its last token."""

    first: int
    last: int


class _Joined:
    """The tokens in one spelling, with nothing between them."""

    def __init__(self, spellings: list[str]) -> None:
        self.text = "".join(spellings)
        self.edges = list(accumulate(map(len, spellings), initial=0))
        self.token_at = {edge: number for number, edge in enumerate(self.edges)}


class Tokens:
    def __init__(self, text: str) -> None:
        self.text = text
        self.all = [Token(*one.span(), one[0], _plain(one[0])) for one in _TOKEN.finditer(text)]
        plain = [token.plain for token in self.all]
        spelt_out = plain if text.isascii() else [_plain(token.written, spell_out=True) for token in self.all]
        self._spellings = [_Joined(one) for one in ([plain] if plain == spelt_out else [plain, spelt_out])]

    @property
    def letters(self) -> str:
        """With the digits."""
        return self._spellings[0].text

    def span(self, stretch: Stretch) -> tuple[int, int]:
        return self.all[stretch.first].start, self.all[stretch.last].end

    def gap_before(self, number: int) -> str:
        """What stands between a token and the one before it. Past the last token, the rest of the text."""
        end = self.all[number].start if number < len(self.all) else len(self.text)
        return self.text[self.all[number - 1].end if number else 0 : end]

    @property
    def spellings(self) -> list[str]:
        """`stretches` of any text that holds these tokens has one of them."""
        return [joined.text for joined in self._spellings]

    def stretches(self, lengths: Collection[int]) -> set[str]:
        """Each run of tokens that has one of these lengths."""
        return {
            joined.text[start : start + length]
            for joined in self._spellings
            for start in joined.edges
            for length in lengths
            if start + length in joined.token_at
        }

    def find(self, value: "Tokens") -> list[Stretch]:
        found = {one for joined in self._spellings for sought in value._spellings for one in self._find(joined, sought)}
        return sorted(found)

    def _find(self, joined: _Joined, sought: _Joined) -> Iterator[Stretch]:
        start = joined.text.find(sought.text) if sought.text else -1
        while start >= 0:
            first, after = joined.token_at.get(start), joined.token_at.get(start + len(sought.text))
            if first is not None and after is not None:
                breaks = {number: joined.edges[number] - start for number in range(first + 1, after)}
                if all(self._may_break(number, sought, offset) for number, offset in breaks.items()):
                    yield Stretch(first, after - 1)
            start = joined.text.find(sought.text, start + 1)

    def _may_break(self, number: int, sought: _Joined, offset: int) -> bool:
        """A long number may be grouped in any way, but "the rese" is not Therese."""
        regrouped = sought.text[offset].isdigit() and len(sought.text) >= _DIGITS_TO_REGROUP
        return len(self.gap_before(number)) <= _WIDEST_GAP and (regrouped or offset in sought.token_at)


def is_unspaced(word: str) -> bool:
    return bool(_IS_UNSPACED.match(word))


@lru_cache(maxsize=8192)
def _plain(word: str, *, spell_out: bool = False) -> str:
    if word.isascii():
        return word.lower()
    caseless = unicodedata.normalize("NFKC", word).casefold()
    caseless = (caseless.translate(_SPELT_OUT) if spell_out else caseless).translate(_WITHOUT_STROKES)
    return _ACCENT.sub("", unicodedata.normalize("NFKD", caseless)) or caseless


class Match(NamedTuple):
    start: int
    end: int
    certain: bool


class Key(NamedTuple):
    """Values that share a key are found alike by it."""

    sought: str
    """What a text that holds the form has among its own keys."""
    variant: str = ""
    """Whatever else decides whether and how surely the form is found."""


class Forms(Protocol):
    """The ways to write one value."""

    def keys(self) -> set[Key]:
        """One for each form."""

    def find(self, text: Tokens) -> Iterator[Match]: ...
