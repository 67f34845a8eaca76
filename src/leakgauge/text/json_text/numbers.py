"""Reads JSON so that each number can be written back digit for digit."""

import json
from decimal import Decimal, InvalidOperation
from typing import Any


class WrittenNumber(float):
    """A number that a float would write differently, such as 19.90, 1e400 or one of thirty digits."""

    written: str

    @property
    def is_rounded(self) -> bool:
        try:
            return Decimal(self.written) != Decimal(repr(self))
        except InvalidOperation:  # an exponent of twenty digits
            return True


def read_fraction(written: str) -> float:
    if repr(value := float(written)) == written:
        return value
    number = WrittenNumber(value)
    number.written = written
    return number


def from_json(text: str | bytes) -> Any:
    """Undoes `to_json`."""
    return json.loads(text, parse_float=read_fraction)
