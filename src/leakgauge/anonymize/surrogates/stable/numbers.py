"""Ids and phone numbers, by permutation: however short and dense they are, no two share a surrogate."""

import ipaddress
from functools import partial

import phonenumbers

from leakgauge.anonymize.surrogates.characters import alphanumerics, fill_template
from leakgauge.anonymize.surrogates.identifiers import checks_passed
from leakgauge.anonymize.surrogates.phones import EXTENSION, dialling_prefix
from leakgauge.anonymize.surrogates.stable.permutation import (
    permute_code,
    permute_digits,
    permute_number,
    permute_within,
)

_LONGEST_PREFIX = 6
_SHORTEST_WITH_AREA = 7
_LONGEST_NATIONAL = 14


def checked_code(key: bytes, code: str) -> str:
    """Passes the first checksum that the code passes."""
    return permute_within(code, partial(permute_code, key), lambda one: checks_passed(alphanumerics(one).upper())[:1])


def ipv4_address(key: bytes, value: str) -> str | None:
    """The documentation ranges are too small for a table."""
    try:
        number = int(ipaddress.IPv4Address(value))
    except ValueError:
        return None
    return str(ipaddress.IPv4Address(permute_number(key, "ipv4", number, 2**32)))


def phone_number(key: bytes, value: str) -> str:
    """The country code and the next digit stay, and a valid number stays valid. Fictional numbers are too few."""
    number, separator, extension = _split(value)
    digits = alphanumerics(number)
    if not (digits.isascii() and digits.isdigit()):
        return permute_code(key, value)
    country, prefix = dialling_prefix(digits, international=number.lstrip("( ").startswith("+"))
    national = digits[len(prefix) :]
    if not prefix and len(national) == 10:
        country = 1
    kept = national[:1] if len(national) >= _SHORTEST_WITH_AREA else ""

    def is_valid(rest: str) -> bool:
        if not country or not 0 < len(national) <= _LONGEST_NATIONAL:
            return False
        return phonenumbers.is_valid_number(phonenumbers.PhoneNumber(country, int(kept + rest)))

    rest = permute_within(national[len(kept) :], lambda one: permute_digits(key, one, f"phone {kept}"), is_valid)
    return fill_template(prefix + kept + rest, number) + separator + permute_code(key, extension)


def phone_in_form(key: bytes, form: str, known: str) -> str | None:
    """The digits that end both are those of the known number's surrogate. Only a dialling prefix may precede them."""
    (number, separator, extension), whole = _split(form), _split(known)[0]
    digits, old, new = (alphanumerics(one) for one in (number, whole, phone_number(key, whole)))
    shared = max(length for length in range(len(digits) + 1) if old.endswith(digits[len(digits) - length :]))
    prefix = digits[: len(digits) - shared]
    if not shared or (prefix and (len(prefix) > _LONGEST_PREFIX or shared < _SHORTEST_WITH_AREA)):
        return None
    return fill_template(prefix + new[-shared:], number) + separator + permute_code(key, extension)


def _split(value: str) -> tuple[str, str, str]:
    found = EXTENSION.search(value)
    return (value[: found.start()], found[0], value[found.end() :]) if found else (value, "", "")
