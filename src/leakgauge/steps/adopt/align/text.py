"""A text as the alignment compares it."""

import unicodedata
from typing import NamedTuple

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = regex.compile(
    rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}\p{{Cf}}]--[{_UNSPACED}]]*|[\p{{L}}\p{{N}}]", regex.V1
)
_UNSEEN = regex.compile(r"[\p{M}\p{Cf}]")


class Gap(NamedTuple):
    """`original[start:end]` became `anonymized[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def flatten(text: str) -> str:
    """Without case, accents or kinds of white space, and with every offset as it was."""
    return text.translate({ord(character): _flat(character) for character in set(text)})


def spelling(word: str) -> str:
    """A flattened word without the marks that take up offsets of their own."""
    return word if word.isascii() else unicodedata.normalize("NFC", _UNSEEN.sub("", word))


def _flat(character: str) -> str:
    if character.isspace():
        return " "
    plain = _UNSEEN.sub("", unicodedata.normalize("NFKD", character)).casefold()
    return plain if len(plain) == 1 and plain.isalnum() == character.isalnum() else character
