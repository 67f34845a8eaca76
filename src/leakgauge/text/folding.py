"""Text as the filter compares it: without case, Unicode form, quote style or runs of white space."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex

_LOOK_ALIKES = str.maketrans(dict.fromkeys('‘’‚‛ʼ`´′“”„‟«»"', "'") | dict.fromkeys("‐‑‒–—―−", "-"))
# A run of plain ASCII, a run of white space, or one character with its marks.
_PIECE = regex.compile(r"([!-~]+(?![^\x00-\x7f]))|(\s+)|\X")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
# Korean spaces its words, but joins particles to names.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
_WORD = regex.compile(rf"{_SPACED_LETTER}+|[\p{{L}}\p{{N}}]\p{{M}}*", regex.V1)
# After an escape such as \n or %20 a new word begins, although a letter or digit precedes it.
_INSIDE_WORD = regex.compile(rf"(?<={_SPACED_LETTER})(?<!\\[nrt]|%[0-7][0-9a-f]){_SPACED_LETTER}", regex.V1)


@dataclass(frozen=True)
class FoldedText:
    """`folded[i]` comes from `original[starts[i]:ends[i]]`."""

    original: str
    folded: str
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, text: str) -> "FoldedText":
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for match in _PIECE.finditer(text):
            start, end = match.span()
            if match[1]:
                piece = match[1].lower().translate(_LOOK_ALIKES)
                starts += range(start, end)
                ends += range(start + 1, end + 1)
            else:
                piece = " " if match[2] else _fold_character(match[0])
                if not piece or (piece == " " and pieces[-1:] == [" "]):
                    continue
                starts += [start] * len(piece)
                ends += [end] * len(piece)
            pieces.append(piece)
        return cls(text, "".join(pieces), starts, ends)

    def is_word_edge(self, index: int) -> bool:
        return _INSIDE_WORD.match(self.folded, index) is None


def fold(value: str) -> str:
    return FoldedText.of(value).folded.strip()


def words(folded: str) -> tuple[str, ...]:
    """In a script without spaces, each character is a word."""
    return tuple(_WORD.findall(folded))


def trim_punctuation(folded: str) -> str:
    found = list(_WORD.finditer(folded))
    return folded[found[0].start() : found[-1].end()] if found else ""


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    visible = _INVISIBLE.sub("", character).translate(_LOOK_ALIKES)
    # Case folding turns İ into i and a dot above, which would set İstanbul apart from istanbul.
    caseless = unicodedata.normalize("NFKD", visible).casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFKC", caseless).translate(_LOOK_ALIKES)
