"""Keyed random numbers, and random characters in the format of a value."""

import hmac
import re
import string
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from random import Random

HEX_DIGITS = "0123456789abcdef"
_HEXADECIMAL = re.compile(r"[0-9a-f]{12,}", re.IGNORECASE)


def keyed_random(key: bytes, *topic: object) -> Random:
    return Random(hmac.digest(key, ascii(topic).encode(), "sha256"))


def match_case(surrogate: str, example: str) -> str:
    if example.isupper():
        return surrogate.upper()
    return surrogate.lower() if example.islower() else surrogate[:1].upper() + surrogate[1:]


def alphanumerics(value: str) -> str:
    return "".join(filter(str.isalnum, value))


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
