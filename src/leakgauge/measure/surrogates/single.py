"""What rules can tell from one value and its surrogate. Each gives None where it cannot tell."""

import ipaddress
import re
import unicodedata
from collections.abc import Callable
from itertools import groupby

import phonenumbers
from stdnum import iban, luhn

from leakgauge.measure.surrogates.reading import gender_of, is_month, name_parts, read_days
from leakgauge.model.outcomes import Pair
from leakgauge.text.ages import TOP_AGE, read_age

_STAND_IN = re.compile(r"\[(?:\w+|…)\]")
_TOKEN = re.compile(r"\d+|[^\W\d_]+|\S")
_DAY_SUFFIX = re.compile(r"(?<=\d)(?:[^\W\d_]{1,3}\b|[°º])")
_CODES = ("identifier", "phone_number", "postcode", "pin")
_FREE_FORM = ("ip_address", "crypto_wallet", "url", "email", "credential", "username", "coordinates", "amount")
_ADULT = 18


def has_right_type(pair: Pair) -> bool | None:
    """Whether the surrogate passes the test of its label that the value passes. A label in its place never does."""
    if _STAND_IN.fullmatch(pair.surrogate):
        return False
    if pair.label == "age" and (years := read_age(pair.value)) is not None:
        new = read_age(pair.surrogate.replace("+", ""))
        return new is not None and (new >= _ADULT, new >= TOP_AGE) == (years >= _ADULT, years >= TOP_AGE)
    is_one = _TESTS.get(pair.label) or _TESTS.get(pair.family)
    return bool(is_one(pair.surrogate)) if is_one and is_one(pair.value) else None


def keeps_gender(pair: Pair) -> bool | None:
    """Of a given name. One word under the label `person` may be a surname."""
    if pair.family != "person" or pair.label == "last_name":
        return None
    old, new = name_parts(pair.value), name_parts(pair.surrogate)
    if not new or len(old) < (1 if pair.label == "first_name" else 2):
        return None
    before, after = gender_of(old[0]), gender_of(new[0])
    return before == after if before and after else None


def keeps_form(pair: Pair) -> bool | None:
    """A code's shape, a date's layout, and otherwise the script and the letter case."""
    kinds = (pair.label, pair.family)
    if _STAND_IN.fullmatch(pair.surrogate) or (pair.label != "pin" and any(kind in _FREE_FORM for kind in kinds)):
        return None
    if any(kind in _CODES for kind in kinds):
        return _shape(pair.value) == _shape(pair.surrogate)
    if pair.family == "date":
        return _layout(pair.value) == _layout(pair.surrogate) if read_days(pair.value) else None
    if pair.family == "person" and len(pair.value.split()) != len(pair.surrogate.split()):
        return False
    return _lettering(pair.value) == _lettering(pair.surrogate) if any(map(str.isalpha, pair.surrogate)) else None


def _shape(code: str) -> str:
    """Any digit of a long hexadecimal code may be a letter."""
    if re.fullmatch(r"(?i)[0-9a-f:.-]{14,}", code) and re.search(r"(?i)[a-f]|^(?:\w\w[:-]){5}", code):
        return re.sub(r"\w", "x", code)
    return "".join("0" if one.isdigit() else "A" if one.isupper() else "a" if one.isalpha() else one for one in code)


def _layout(written: str) -> list[str]:
    return [
        ("year" if len(token) == 4 else "number") if token.isdigit() else _word_in_a_date(token)
        for token in _TOKEN.findall(_DAY_SUFFIX.sub("", written))
    ]


def _word_in_a_date(token: str) -> str:
    return f"{'month' if is_month(token) else 'word'} {_case(token)}" if token.isalpha() else token


def _lettering(text: str) -> tuple[list[str], str]:
    scripts = (unicodedata.name(one, "").partition(" ")[0] for one in text if one.isalpha() and one not in "ºªー")
    return [script for script, _ in groupby(scripts)], _case(text)


def _case(text: str) -> str:
    return "upper" if text.isupper() else "lower" if text.islower() else "mixed"


def _is_phone_number(value: str) -> bool:
    """Only a number with its country code says by which plan to test it."""
    try:
        return phonenumbers.is_possible_number(phonenumbers.parse(value))
    except phonenumbers.NumberParseException:
        return False


def _is_ip_address(value: str) -> bool:
    try:
        ipaddress.ip_address(value)
    except ValueError:
        return False
    return True


def _is_card_number(value: str) -> bool:
    digits = re.sub(r"[ -]", "", value)
    return 13 <= len(digits) <= 19 and luhn.is_valid(digits)


_TESTS: dict[str, Callable[[str], object]] = {
    "person": lambda value: name_parts(value) and not any(map(str.isdigit, value)),
    "date": read_days,
    "time": re.compile(r"(?:[01]?\d|2[0-3])[:.h][0-5]\d").match,
    "email": re.compile(r"[^@\s]+@[\w-]+(?:\.[\w-]+)+").fullmatch,
    "url": re.compile(r"(?:\w+://)?[\w-]+(?:\.[\w-]+)+(?:[/?#:]\S*)?").fullmatch,
    "phone_number": _is_phone_number,
    "ip_address": _is_ip_address,
    "mac_address": re.compile(r"(?i)[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}").fullmatch,
    "iban": iban.is_valid,
    "credit_card": _is_card_number,
}
