"""Turns the cells of any format into text, or into JSON values."""

import base64
import datetime
import math
from collections.abc import Mapping

from leakgauge.core import limits
from leakgauge.io.names import MISSING
from leakgauge.io.table import RowError
from leakgauge.text.encodings import without_surrogates

TOO_DEEP = f"is nested deeper than the limit of {limits.NESTING} levels"


def as_text(value: object, column: str) -> str:
    if isinstance(value, bytes):
        try:
            value = value.decode()
        except UnicodeDecodeError:
            raise RowError(f"holds bytes that are not UTF-8 in {column!r}") from None
    plain = as_json(value)
    if isinstance(plain, list | dict):
        raise RowError(f"holds a list or an object in {column!r}, where text should be")
    if isinstance(plain, float) and plain.is_integer():  # an empty cell turns a column of integers into floats
        plain = int(plain)
    text = "" if plain is None else str(plain)
    if len(text) > limits.TEXT_CHARACTERS:
        raise RowError(limits.too_long(limits.TEXT_CHARACTERS))
    return text


def as_json(value: object, depth: int = 0) -> object:
    if depth > limits.NESTING:
        raise RowError(TOO_DEEP)
    match value:
        case str():
            return without_surrogates(value)
        case None | bool() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Mapping():
            return {without_surrogates(str(key)): as_json(item, depth + 1) for key, item in value.items()}
        case list() | tuple():
            return [as_json(item, depth + 1) for item in value]
        case datetime.date() | datetime.time():
            return value.isoformat()
        case bytes():
            return base64.b64encode(value).decode()
    return None if value is MISSING else without_surrogates(str(value))
