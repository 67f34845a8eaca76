"""Turns the cells of any format into text or JSON values, and those into what a file holds."""

import base64
import datetime
import math
import re
from collections.abc import Mapping

from leakgauge.formats.encodings import without_surrogates
from leakgauge.formats.names import MISSING
from leakgauge.formats.table import RowError
from leakgauge.model import limits
from leakgauge.model.json_values import WrittenNumber, dump_json, read_fraction, to_json

TOO_DEEP = f"is nested deeper than the limit of {limits.NESTING} levels"
BINARY = "base64 bytes"
"""In a nested row or one from a database, the one key of an object that stands for bytes that are not text."""


def as_text(value: object, column: str) -> str:
    if isinstance(value, bytes):
        try:
            value = value.decode()
        except UnicodeDecodeError:
            raise RowError(f"holds bytes that are not UTF-8 in {column!r}") from None
    plain = as_json(value)
    if isinstance(plain, dict) and plain.keys() == {BINARY}:
        raise RowError(f"holds bytes that are not UTF-8 in {column!r}")
    if isinstance(plain, list | dict):
        raise RowError(f"holds a list or an object in {column!r}, where text should be")
    if isinstance(plain, WrittenNumber) and plain.is_rounded:
        plain = plain.written
    elif isinstance(plain, float) and plain.is_integer():  # an empty cell turns a column of integers into floats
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
        case None | bool() | int() | WrittenNumber():
            return value
        case float() if math.isinf(value):  # JSON has no infinity, but readers take this for it
            return read_fraction("1e999" if value > 0 else "-1e999")
        case float():
            return None if math.isnan(value) else value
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
    return value if isinstance(value, str) else dump_json(value)


def json_line(value: object) -> str:
    return to_json(value) + "\n"


# Apostrophes that were there before get one more, so that ours can be told from them.
_FORMULA = re.compile(r"'*[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")
_NUMBER_OR_DASH = re.compile(r"[+-][0-9]+(?:[.,][0-9]+)*(?:[eE][+-]?[0-9]+)?%?|-")


def escape_formula(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    return f"'{text}" if _FORMULA.match(text) else text


def escape_unless_number(cell: str) -> str:
    return cell if _NUMBER_OR_DASH.fullmatch(cell) else escape_formula(cell)


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
