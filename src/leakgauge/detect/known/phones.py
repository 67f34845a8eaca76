"""A phone number in any grouping, with or without its country and trunk prefixes."""

import re
from collections.abc import Iterator
from contextlib import suppress

import phonenumbers

from leakgauge.detect.known.base import Key, Match
from leakgauge.detect.known.tokens import Tokens

_NUMBER = re.compile(r"\d(?:[ ()./-]{0,3}\d)*")
_PREFIX = re.compile(r"(?:(?:\+|(?<!\d)00) ?\d{1,3}[ .-]{0,3}(?:\(0\) ?|\(?0?)|(?<!\d)(?:1[ .-]?)?\(?0?)$")
_LONGEST_PREFIX = 14
_SHORTEST, _LONGEST = 7, 10


class PhoneForms:
    def __init__(self, value: str) -> None:
        self._readings = {_national_digits(one) for one in (value, *_with_lost_plus(value))} - {""}

    def keys(self) -> set[Key]:
        return {Key(f"#{digits[-_SHORTEST:]}", digits) for digits in self._readings}

    def find(self, text: Tokens) -> Iterator[Match]:
        for number in _NUMBER.finditer(text.text):
            places = [number.start() + offset for offset, one in enumerate(number[0]) if one.isdigit()]
            written = "".join(text.text[place] for place in places)
            for found in (found for digits in sorted(self._readings) for found in re.finditer(digits, written)):
                start, end = places[found.start()], places[found.end() - 1] + 1
                if not text.text[end : end + 1].isdigit() and (start := _with_prefix(text.text, start)) >= 0:
                    yield Match(start, end, True)


def phone_keys(text: Tokens) -> set[str]:
    keys = set()
    for number in _NUMBER.finditer(text.text):
        digits = ""
        for group in re.findall(r"\d+", number[0]):
            digits = (digits + group)[-_SHORTEST:]
            keys.add(f"#{digits}")
    return keys


def _with_lost_plus(value: str) -> Iterator[str]:
    """A phone number that was stored as a number has its country code without the plus."""
    if re.fullmatch(r"[1-9][0-9]{9,14}", value):
        with suppress(phonenumbers.NumberParseException):
            if phonenumbers.is_valid_number(phonenumbers.parse(f"+{value}")):
                yield f"+{value}"


def _national_digits(value: str) -> str:
    """Empty for a number too short to be told from others."""
    digits = re.sub(r"\D", "", max(_NUMBER.findall(value), key=len, default=""))
    if "+" in value or digits.startswith("00"):
        try:
            digits = str(phonenumbers.parse(f"+{digits.removeprefix('00')}").national_number)
        except phonenumbers.NumberParseException:
            return ""
    digits = digits.lstrip("0")[-_LONGEST:]
    return digits if len(digits) >= _SHORTEST else ""


def _with_prefix(text: str, start: int) -> int:
    """Where the number begins, or -1 if these are only the last digits of a much longer one."""
    first = start
    while first and start - first <= 5 and text[first - 1].isdigit():
        first -= 1
    if start - first > 5:
        return -1
    prefix = _PREFIX.search(text, max(first - _LONGEST_PREFIX, 0), first)
    return prefix.start() if prefix else first
