"""Keyed permutations of ids and phone numbers: however dense they are, no two share a result, and none is its own."""

import hashlib
import hmac
import ipaddress
import math
import string
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from leakgauge.anonymize.surrogates.characters import alphabet_of, alphanumerics, fill_template, keyed_random, script_of
from leakgauge.anonymize.surrogates.contacts import dialling_prefix, is_valid_national, split_extension
from leakgauge.anonymize.surrogates.identifiers import checks_passed

_ROUNDS = 8
_LONGEST_WALK = 5000
_SHORTEST_HEXADECIMAL = 12
_LONGEST_PREFIX = 6
_SHORTEST_WITH_AREA = 7


def permute_number(key: bytes, topic: object, number: int, size: int) -> int:
    """A permutation of range(size): a Feistel network, applied again until the result is in range."""
    half = (max(size - 1, 1).bit_length() + 1) // 2
    width, mask = half // 8 + 1, (1 << half) - 1
    seed = hmac.digest(key, ascii((topic, hex(size))).encode(), "sha256")
    while True:
        left, right = number >> half, number & mask
        for turn in range(_ROUNDS):
            noise = hashlib.shake_256(seed + bytes([turn]) + right.to_bytes(width)).digest(width)
            left, right = right, left ^ (int.from_bytes(noise) & mask)
        if (number := left << half | right) < size:
            return number


def successors(key: bytes, options: Sequence[str]) -> dict[str, str]:
    """Each option's follower in one keyed cycle through them all."""
    order = sorted(options)
    keyed_random(key, "cycle", order[0], len(order)).shuffle(order)
    return _cycle(order)


def permute_code(key: bytes, code: str) -> str:
    """Another letter for each letter and digit for each digit. Letter case and all other characters stay.

    The letters do not depend on the digits, so a series keeps one prefix, and it is not the real one.
    """
    new = list(code)
    letters = [at for at, one in enumerate(code) if one.isalpha()]
    digits = [at for at, one in enumerate(code) if one.isdecimal()]
    prefix = "".join(_lower(code[at]) for at in letters)
    is_hexadecimal = bool(digits) and len(letters + digits) >= _SHORTEST_HEXADECIMAL and set(prefix) <= set("abcdef")
    alphabets = ["abcdef" if is_hexadecimal else _peers_of(one) for one in prefix]
    for at, letter in zip(letters, _permute_letters(key, prefix, alphabets), strict=True):
        new[at] = letter.upper()[0] if code[at].isupper() else letter
    number = "".join(str(int(code[at])) for at in digits)
    for at, digit in zip(digits, permute_digits(key, number, prefix), strict=True):
        new[at] = alphabet_of(code[at])[int(digit)]
    return "".join(new)


def permute_digits(key: bytes, digits: str, topic: str = "") -> str:
    """A first digit from 1 to 4 becomes one from 6 to 9, which a serial number reaches last. A leading zero stays."""
    if len(digits) < 2:
        return digits and _followers(key, string.digits)[digits]
    head = "0" + _followers(key, string.digits)[digits[1]] if digits[0] == "0" else _leading_digits(key)[digits[0]]
    rest = digits[len(head) :]
    return head + _permute_characters(key, (topic, head), rest, [string.digits] * len(rest))


def permute_within(value: str, permute: Callable[[str], str], kind_of: Callable[[str], object]) -> str:
    """Follow the permutation to the next value of the same kind, such as a valid number. That is a permutation too."""
    kind, candidate = kind_of(value), value
    for _ in range(_LONGEST_WALK):
        if (candidate := permute(candidate)) == value:
            break
        if kind_of(candidate) == kind:
            return candidate
    return permute(value)


def _lower(letter: str) -> str:
    """The small form of İ has two characters, and the first is that of I."""
    return lower if len(lower := letter.lower()) == 1 else letter


@lru_cache(maxsize=1024)
def _peers_of(letter: str) -> str:
    """An accented letter becomes another accented one, as the plain ones are all taken."""
    if letter.isascii() or script_of(letter) != "LATIN":
        return alphabet_of(letter)
    block = map(chr, range(ord(letter) & ~0x7F, (ord(letter) | 0x7F) + 1))
    peers = "".join(
        one for one in block if script_of(one) == "LATIN" and one != one.upper() and one.upper().lower() == one
    )
    return peers if letter in peers else letter


def _permute_letters(key: bytes, letters: str, alphabets: Sequence[str]) -> str:
    if not letters:
        return ""
    head = _followers(key, alphabets[0])[alphabets[0][_position(letters[0], alphabets[0])]]
    return head + _permute_characters(key, letters[0], letters[1:], alphabets[1:])


def _permute_characters(key: bytes, topic: object, characters: str, alphabets: Sequence[str]) -> str:
    number = 0
    for character, alphabet in zip(characters, alphabets, strict=True):
        number = number * len(alphabet) + _position(character, alphabet)
    number = permute_number(key, topic, number, math.prod(map(len, alphabets)))
    new = []
    for alphabet in reversed(alphabets):
        number, at = divmod(number, len(alphabet))
        new.append(alphabet[at])
    return "".join(reversed(new))


def _position(character: str, alphabet: str) -> int:
    """A letter of a script with very few is in no alphabet."""
    return at if (at := alphabet.find(character)) >= 0 else ord(character) % len(alphabet)


@lru_cache(maxsize=256)
def _followers(key: bytes, alphabet: str) -> dict[str, str]:
    return successors(key, alphabet)


@lru_cache(maxsize=16)
def _leading_digits(key: bytes) -> dict[str, str]:
    random = keyed_random(key, "leading digits")
    pairs = zip(random.sample("1234", 4), random.sample("6789", 4), strict=True)
    return _cycle(["5", *(digit for pair in pairs for digit in pair)])


def _cycle(order: list[str]) -> dict[str, str]:
    return dict(zip(order, order[1:] + order[:1], strict=True))


def permute_checked_code(key: bytes, code: str) -> str:
    """Passes the first checksum that the code passes."""
    return permute_within(code, partial(permute_code, key), lambda one: checks_passed(alphanumerics(one).upper())[:1])


def permute_ipv4_address(key: bytes, value: str) -> str | None:
    """The documentation ranges are too small for a table."""
    try:
        number = int(ipaddress.IPv4Address(value))
    except ValueError:
        return None
    return str(ipaddress.IPv4Address(permute_number(key, "ipv4", number, 2**32)))


def permute_phone_number(key: bytes, value: str) -> str:
    """The country code and the next digit stay, and a valid number stays valid. Fictional numbers are too few."""
    number, separator, extension = split_extension(value)
    digits = alphanumerics(number)
    if not (digits.isascii() and digits.isdigit()):
        return permute_code(key, value)
    country, prefix = dialling_prefix(digits, international=number.lstrip("( ").startswith("+"))
    national = digits[len(prefix) :]
    if not prefix and len(national) == 10:
        country = 1
    kept = national[:1] if len(national) >= _SHORTEST_WITH_AREA else ""

    def is_valid(rest: str) -> bool:
        return is_valid_national(country, kept + rest) is True

    rest = permute_within(national[len(kept) :], lambda one: permute_digits(key, one, f"phone {kept}"), is_valid)
    return fill_template(prefix + kept + rest, number) + separator + permute_code(key, extension)


def phone_in_form(key: bytes, form: str, known: str) -> str | None:
    """The digits that end both are those of the known number's surrogate. Only a dialling prefix may precede them."""
    (number, separator, extension), whole = split_extension(form), split_extension(known)[0]
    digits, old, new = (alphanumerics(one) for one in (number, whole, permute_phone_number(key, whole)))
    shared = max(length for length in range(len(digits) + 1) if old.endswith(digits[len(digits) - length :]))
    prefix = digits[: len(digits) - shared]
    if not shared or (prefix and (len(prefix) > _LONGEST_PREFIX or shared < _SHORTEST_WITH_AREA)):
        return None
    return fill_template(prefix + new[-shared:], number) + separator + permute_code(key, extension)
