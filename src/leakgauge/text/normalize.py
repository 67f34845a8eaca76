"""Undoes what hides a value from a pattern or a model: odd characters, escapes and wrapped lines."""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

Edit = tuple[int, int, str]
"""A stretch of the original, and what stands for it."""

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LOOK_ALIKES = dict.fromkeys("‐‑‒–−﹣", "-") | dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("\x85\u2028\u2029", "\n")
_LONG_DASH_IN_NUMBER = re.compile(r"[—―](?<=\d.)(?=\d)")

_URL_OR_PERCENT = re.compile(r"://\S+|(?:%[0-9A-Fa-f]{2})+")
_PERCENT = re.compile(r"%[0-7][0-9A-F]|%[CD][0-9A-F]%[89AB][0-9A-F]|%E[0-9A-F](?:%[89AB][0-9A-F]){2}", re.I)
_ENDS_A_URL = re.compile(r"""[\s"'<>`|\\^{}()\[\]]""")
# In C:\Users\nora and CORP\tvance a backslash escapes nothing.
_BACKSLASH = re.compile(
    r"""(?P<path>\b[A-Z]:(?:\\[\w$.-]+)*\\(?![nrt](?:[A-Z\W]|$))[\w$.-]+|\b[A-Z]{2,15}\\(?=[nrt][a-z][^"\n]{0,200}+$))"""
    r"""|\\(?:u[0-9A-Fa-f]{4}|[nrt"/\\])""",
    re.M,
)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_ENTITY = re.compile(r"&(?:#\d{2,6}|#[xX][0-9A-Fa-f]{2,5}|[A-Za-z]{2,8});")
_WRAP = re.compile(r"[-@](?<=[^\W_].)( ?\r?\n[ \t]{0,8})(?=[^\W_])")
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+")
_ACCENTS = re.compile(r"[\u0300-\u036f]+")


def plain_characters(text: str) -> str:
    """The same length, with ASCII for odd spaces, dashes, apostrophes, digits and full-width forms."""
    if text.isascii():
        return text
    return _LONG_DASH_IN_NUMBER.sub("-", _NOT_ASCII.sub(lambda match: _plain(match[0]), text))


def edits(text: str) -> list[Edit]:
    """The changes that alter the text's length, in order. They never overlap."""
    found: list[Edit] = []
    if "%" in text:
        found += _percent_escapes(text)
    if "\\" in text:
        found += ((*match.span(), _unescape(match[0])) for match in _BACKSLASH.finditer(text) if not match["path"])
    if "&" in text:
        found += ((*match.span(), plain_characters(html.unescape(match[0]))) for match in _ENTITY.finditer(text))
    if "\n" in text:
        found += ((*match.span(1), "") for match in _WRAP.finditer(text))
    if not text.isascii():
        found += ((*match.span(), "") for match in _INVISIBLE.finditer(text))
        found += _composed_letters(text)
    kept: list[Edit] = []
    for start, end, replacement in sorted(found):
        if replacement != text[start:end] and (not kept or start >= kept[-1][1]):
            kept.append((start, end, replacement))
    return kept


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category in ("Zs", "Cs"):
        return " " if category == "Zs" else "\ufffd"
    if "\uff01" <= character <= "\uff5e" or "\U0001d400" <= character <= "\U0001d6a3":
        return unicodedata.normalize("NFKC", character)
    return _LOOK_ALIKES.get(character, character)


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
