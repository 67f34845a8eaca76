"""Turns the cells of any format into text or JSON values, and those into what a file holds."""

import base64
import datetime
import json
import math
import re
from collections.abc import Mapping

from leakgauge.core import limits
from leakgauge.io.tables.names import MISSING
from leakgauge.io.tables.table import RowError
from leakgauge.text.encodings import without_surrogates

TOO_DEEP = f"is nested deeper than the limit of {limits.NESTING} levels"
# JSON allows these raw, but a terminal obeys the first, and some readers end a line at the others.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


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


def cell_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def json_line(value: object) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False)) + "\n"
