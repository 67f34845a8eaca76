"""A database's values as JSON values, and the way back."""

import base64
import datetime
import decimal
import json
import math
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from leakgauge.formats.values import BINARY
from leakgauge.model.json_values import WrittenNumber, dump_json, from_json

SqlType = sa.types.TypeEngine[Any]
_TYPES: dict[type, type[SqlType]] = {
    bool: sa.Boolean,
    int: sa.BigInteger,
    float: sa.Double,
    decimal.Decimal: sa.Numeric,
    datetime.datetime: sa.DateTime,
    datetime.date: sa.Date,
    datetime.time: sa.Time,
    uuid.UUID: sa.Uuid,
    bytes: sa.LargeBinary,
    dict: sa.JSON,
    list: sa.JSON,
}
JSON_NULL = object()
"""A cell that holds JSON's null, and is thus not NULL."""


@dataclass
class SourceColumn:
    declared: SqlType | None = None
    """None where the database does not say."""
    seen: type | None = None
    """Of its values. Where SQLite mixes them, text outranks bytes, and bytes the rest."""
    is_json: bool = False
    array_of: str | None = None
    """For a PostgreSQL array, the type of its items."""
    json_nulls: set[int] = field(default_factory=set)
    """The rows in which it holds JSON's null. The copy of the source cannot tell that from NULL."""

    def note(self, value: object, row: int) -> None:
        if value is JSON_NULL:
            self.json_nulls.add(row)
        elif value is not None and self.seen is not str and (self.seen is None or isinstance(value, str | bytes)):
            self.seen = type(value)

    @property
    def type(self) -> SqlType:
        return self.declared or _TYPES.get(self.seen or str, sa.Text)()

    def restore(self, value: object) -> object:
        """Text goes back as text: the database reads a date, a decimal or a UUID from it, and loses nothing."""
        if value is None:
            return None
        if value is JSON_NULL:
            return "null"
        if self.seen is bytes and isinstance(value, str):
            return base64.b64decode(value, validate=True)
        if self.array_of and isinstance(value, list):
            return "{" + ",".join(map(self._array_item, value)) + "}"
        return dump_json(value) if self.is_json or isinstance(value, WrittenNumber) else value

    def _array_item(self, item: Any) -> str:
        if item is None:
            return "NULL"
        if self.array_of in ("json", "jsonb"):
            text = dump_json(item)
        elif isinstance(item, list):
            return str(self.restore(item))
        else:
            text = rf"\x{base64.b64decode(item).hex()}" if self.array_of == "bytea" else str(item)
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def read_json_cell(text: str | bytes) -> object:
    return JSON_NULL if (value := from_json(text)) is None else value


def to_json(value: object) -> object:
    match value:
        case None | str() | bool() | int() | WrittenNumber():
            return value
        case float():
            return value if math.isfinite(value) else json.dumps(value)
        case Mapping():
            return {str(key): to_json(item) for key, item in value.items()}
        case list() | tuple():
            return [to_json(item) for item in value]
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
    return None if value is JSON_NULL else str(value)


def bytes_as_text(value: bytes) -> object:
    """In base64 a text would pass every detector. What is not UTF-8 is marked, and fails a row that has it as text."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        return {BINARY: to_json(value)}
