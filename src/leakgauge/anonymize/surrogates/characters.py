"""A value's letters and digits: how they are spelled, and keyed random ones in the same format."""

import hmac
import re
import string
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from random import Random

from leakgauge.text.normalization import fold, words

# O'Brien is one word; the 's of a possessive is no part of one. Chinese names have no spaces to part them at.
WORD = r"\p{Han}|(?:\b[OoDd]['’](?=\p{L}{2}))?(?<!\w['’](?=[sS]\b))\p{L}[[\p{L}\p{M}]--\p{Han}]*"
HEX_DIGITS = "0123456789abcdef"
_HEXADECIMAL = re.compile(r"[0-9a-f]{12,}", re.IGNORECASE)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae"})
_WITHOUT_STROKES = str.maketrans("øłđıØŁĐ", "oldiOLD")


def keyed_random(key: bytes, *topic: object) -> Random:
    return Random(hmac.digest(key, ascii(topic).encode(), "sha256"))


def match_case(surrogate: str, example: str) -> str:
    if example.isupper():
        return surrogate.upper()
    return surrogate.lower() if example.islower() else surrogate[:1].upper() + surrogate[1:]


def alphanumerics(value: str) -> str:
    return "".join(filter(str.isalnum, value))


def compact(value: str) -> str:
    """The letters and digits, folded; all of the value if it has none."""
    folded = fold(value)
    return "".join(words(folded)) or folded


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text.translate(_WITHOUT_STROKES))
    return unicodedata.normalize("NFC", "".join(one for one in letters if not "\u0300" <= one <= "\u036f"))


def spellings(word: str) -> list[str]:
    """Jürgen, Juergen and Jurgen."""
    folded = fold(word)
    return [folded, without_accents(folded.translate(_SPELLED_OUT)), without_accents(folded)]


def has_prose(value: str) -> bool:
    """Whether a word in it is too long for the prefix of a code."""
    return any(len(word) > 3 and word.isalpha() for word in value.split())


def fill_template(characters: Iterable[str], template: str) -> str:
    """Put the characters where the template has letters and digits, in its letter case."""
    supply = iter(characters)
    return "".join(
        match_case(next(supply), old) if old.isalpha() else next(supply) if old.isalnum() else old for old in template
    )


def scramble(value: str, random: Random) -> str:
    """A digit for each digit and a letter of the same script and case for each letter. Punctuation stays."""
    value = "".join(character for character in value if not unicodedata.category(character).startswith("M"))
    old = alphanumerics(value)
    hexadecimal = _HEXADECIMAL.fullmatch(old)
    new = [random.choice("abcdef" if hexadecimal and one.isalpha() else alphabet_of(one)) for one in old]
    if new and new[0] == "0" != old[0]:
        new[0] = random.choice("123456789")
    return fill_template(new, value)


def script_of(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


@lru_cache(maxsize=4096)
def alphabet_of(character: str) -> str:
    if (digit := unicodedata.decimal(character, None)) is not None:
        return "".join(chr(ord(character) - digit + offset) for offset in range(10))
    if not character.isalpha():
        return string.digits
    script = script_of(character)
    if script == "LATIN":
        return string.ascii_lowercase
    block = ord(character) & ~0x7F
    peers = "".join(
        one
        for one in map(chr, range(block, block + 0x80))
        if one.isalpha() and not one.isupper() and script_of(one) == script
    )
    return peers if len(peers) > 9 else string.ascii_lowercase
