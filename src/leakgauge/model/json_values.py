"""Reads and writes JSON so that each number and each escape can be written back as it was."""

import json
import re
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


# JSON allows these raw, but a terminal obeys the first, and some readers end a line at the others.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
ESCAPE = re.compile(r"""\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]""")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def to_json(value: object) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", dump_json(value))


def dump_json(value: object) -> str:
    """As `json.dumps`, which has no hook for writing a float."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_encode(str(key))}: {dump_json(item)}' for key, item in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(dump_json, value))}]"
    if type(value) is int:  # the commonest, and slow to encode alone
        return str(value)
    return value.written if isinstance(value, WrittenNumber) else _encode(value)


def escape(text: str, depth: int) -> str:
    """The text as it is written inside `depth` strings."""
    for _ in range(depth):
        text = to_json(text)[1:-1]
    return text


def unescape(text: str, depth: int) -> str:
    """Undoes `escape`. A backslash that starts no escape stays."""
    for _ in range(depth):
        text = ESCAPE.sub(character_of, text)
    return text


def character_of(escaped: re.Match[str]) -> str:
    return str(json.loads(f'"{escaped[0]}"'))
