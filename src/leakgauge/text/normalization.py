"""Text normalization, for three uses that share one table of look-alike characters.

- Reading: `plain_characters` and `find_edits` undo what hides a value from a pattern or a model.
- Comparing: `fold` also drops letter case, Unicode form, quote style and runs of white space.
- Aligning: `fold_same_length` drops letter case and accents, and moves no offset.

Keyed pseudonyms are derived from `fold`, so a change to its output changes the pseudonyms that users have stored.
"""

import html
import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import regex


class _LookAlikes(NamedTuple):
    variants: str
    """Other ways to write the same character."""
    similar: str = ""
    """Characters with a meaning of their own, which patterns tell apart and comparisons do not."""


_LOOK_ALIKES = {
    "-": _LookAlikes("‐‑‒–−﹣", similar="—―"),
    "'": _LookAlikes("‘’ʼ", similar='‚‛`´′“”„‟«»"'),
    "\n": _LookAlikes("\x85\u2028\u2029"),
}
_FOR_READING = {one: plain for plain, row in _LOOK_ALIKES.items() for one in row.variants}
_FOR_COMPARING = {ord(one): plain for plain, row in _LOOK_ALIKES.items() for one in row.variants + row.similar}

HAN_AND_KANA = r"\p{Han}\p{Hiragana}\p{Katakana}"
UNSPACED_SCRIPTS = rf"{HAN_AND_KANA}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}"
"""For a character class of the `regex` package: the scripts that put no spaces between words."""

# Reading

Edit = tuple[int, int, str]
"""A start and an end in the original, and the text that replaces it."""

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LONG_DASH_IN_NUMBER = re.compile(rf"[{_LOOK_ALIKES['-'].similar}](?<=\d.)(?=\d)")
_URL_OR_PERCENT = re.compile(r"://\S+|(?:%[0-9A-Fa-f]{2})+")
_PERCENT = re.compile(r"%[0-7][0-9A-F]|%[CD][0-9A-F]%[89AB][0-9A-F]|%E[0-9A-F](?:%[89AB][0-9A-F]){2}", re.I)
_ENDS_A_URL = re.compile(r"""[\s"'<>`|\\^{}()\[\]]""")
# In C:\Users\nora and CORP\tvance a backslash escapes nothing.
_BACKSLASH = re.compile(
    r"""(?P<path>\b[A-Z]:(?:\\[\w$.-]+)*\\(?![nrt](?:[A-Z\W]|$))[\w$.-]+"""
    r"""|(?:\b[A-Z]{2,15}|(?<=[io]n as )[a-z]{2,15})\\(?=[nrt][a-z][^"\n]{0,200}+$)"""
    r"""|\b(?i:user|username|login|account|as|by|for)\W{1,4}[A-Z]{2,15}\\(?=[nrt][a-z]))"""
    r"""|\\(?:u[0-9A-Fa-f]{4}|[nrt"/\\])""",
    re.M,
)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_HTML_ENTITY = re.compile(r"&(?:#\d{2,6}|#[xX][0-9A-Fa-f]{2,5}|[A-Za-z]{2,8});")
_LINE_WRAP = re.compile(r"[-@](?<=[^\W_].)( ?\r?\n[ \t]{0,8})(?=[^\W_])")
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+")
_ACCENTS = re.compile(r"[\u0300-\u036f]+")


def plain_characters(text: str) -> str:
    """The same length, with ASCII for odd spaces, dashes, apostrophes, digits and full-width forms."""
    if text.isascii():
        return text
    return _LONG_DASH_IN_NUMBER.sub("-", _NOT_ASCII.sub(lambda match: _plain_character(match[0]), text))


def find_edits(text: str, others: Iterable[Edit] = ()) -> list[Edit]:
    """The changes that alter the text's length, in order, with `others` among them. They never overlap."""
    found = list(others)
    if "%" in text:
        found += _percent_escapes(text)
    if "\\" in text:
        found += ((*match.span(), _unescape(match[0])) for match in _BACKSLASH.finditer(text) if not match["path"])
    if "&" in text:
        found += ((*match.span(), plain_characters(html.unescape(match[0]))) for match in _HTML_ENTITY.finditer(text))
    if "\n" in text:
        found += ((*match.span(1), "") for match in _LINE_WRAP.finditer(text))
    if not text.isascii():
        found += ((*match.span(), "") for match in _INVISIBLE.finditer(text))
        found += _composed_letters(text)
    kept: list[Edit] = []
    for start, end, replacement in sorted(found, key=lambda edit: (edit[0], -edit[1])):
        if replacement != text[start:end] and (not kept or start >= kept[-1][1]):
            kept.append((start, end, replacement))
    return kept


@lru_cache(maxsize=8192)
def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category in ("Zs", "Cs"):
        return " " if category == "Zs" else "\ufffd"
    if "\uff01" <= character <= "\uff5e" or "\U0001d400" <= character <= "\U0001d6a3":
        return unicodedata.normalize("NFKC", character)
    return _FOR_READING.get(character, character)


def _percent_escapes(text: str) -> Iterator[Edit]:
    for stretch in _URL_OR_PERCENT.finditer(text):
        in_url = text[stretch.start()] == ":"
        for match in _PERCENT.finditer(text, *stretch.span()):
            character = plain_characters(unquote(match[0]))[0]
            # A decoded space would end the URL, and leave its tail in the open.
            yield *match.span(), "+" if in_url and _ENDS_A_URL.match(character) else character


def _unescape(escape: str) -> str:
    return plain_characters(chr(int(escape[2:], 16))) if escape[1] == "u" else _ESCAPED.get(escape[1], escape[1])


def _composed_letters(text: str) -> Iterator[Edit]:
    for match in _ACCENTS.finditer(text, 1):
        start = match.start() - 1
        yield start, match.end(), unicodedata.normalize("NFC", text[start : start + 3][: match.end() - start])[0]


def lower_same_length(text: str) -> str:
    """İ is the one letter that `str.lower` would turn into two."""
    return text.replace("İ", "I").lower()


# Comparing

# A run of plain ASCII, a run of white space, or one character with its marks.
_PIECE = regex.compile(r"([!-~]+(?![^\x00-\x7f]))|(\s+)|\X")
_FORMAT_CHARACTER = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
# Korean spaces its words, but joins particles to names.
_UNSPACED = rf"{UNSPACED_SCRIPTS}\p{{Hangul}}\p{{Tibetan}}ー"
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
_WORD = regex.compile(rf"{_SPACED_LETTER}+|[\p{{L}}\p{{N}}]\p{{M}}*", regex.V1)
# After an escape such as \n or %20 a new word begins, although a letter or digit precedes it.
_INSIDE_WORD = regex.compile(rf"(?<={_SPACED_LETTER})(?<!\\[nrt]|%[0-7][0-9a-f]){_SPACED_LETTER}", regex.V1)


@dataclass(frozen=True)
class FoldedText:
    """`folded[i]` comes from `original[starts[i]:ends[i]]`."""

    original: str
    folded: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "FoldedText":
        pieces: list[str] = []
        starts, ends = array("i"), array("i")  # a list would take ten times the memory
        for match in _PIECE.finditer(text):
            start, end = match.span()
            if match[1]:
                piece = match[1].lower().translate(_FOR_COMPARING)
                starts.extend(range(start, end))
                ends.extend(range(start + 1, end + 1))
            else:
                piece = " " if match[2] else _fold_character(match[0])
                if not piece or (piece == " " and pieces[-1:] == [" "]):
                    continue
                starts.extend([start] * len(piece))
                ends.extend([end] * len(piece))
            pieces.append(piece)
        return cls(text, "".join(pieces), starts, ends)

    def is_word_edge(self, index: int) -> bool:
        return is_word_edge(self.folded, index)


def is_word_edge(lower_case: str, index: int) -> bool:
    return _INSIDE_WORD.match(lower_case, index) is None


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
    visible = _FORMAT_CHARACTER.sub("", character).translate(_FOR_COMPARING)
    # Case folding turns İ into i and a dot above, which would set İstanbul apart from istanbul.
    caseless = unicodedata.normalize("NFKD", visible).casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFKC", caseless).translate(_FOR_COMPARING)


# Aligning

_MARK_OR_FORMAT = regex.compile(r"[\p{M}\p{Cf}]")


def fold_same_length(text: str) -> str:
    """Without case, accents or kinds of white space, and with every offset as it was."""
    return text.translate({ord(character): _fold_to_one_character(character) for character in set(text)})


def strip_marks(word: str) -> str:
    """A word from `fold_same_length`, without the marks that take up offsets of their own."""
    return word if word.isascii() else unicodedata.normalize("NFC", _MARK_OR_FORMAT.sub("", word))


def _fold_to_one_character(character: str) -> str:
    if character.isspace():
        return " "
    plain = _MARK_OR_FORMAT.sub("", unicodedata.normalize("NFKD", character)).casefold()
    return plain if len(plain) == 1 and plain.isalnum() == character.isalnum() else character
