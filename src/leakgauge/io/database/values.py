"""A database's values as JSON values, and the way back."""

import base64
import datetime
import decimal
import json
import math
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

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


@dataclass
class SourceColumn:
    declared: SqlType | None = None
    """None where the database does not say, as for a query on SQLite."""
    seen: type | None = None
    """Of its first value that is not null."""
    is_json: bool = False

    @property
    def type(self) -> SqlType:
        return self.declared or _TYPES.get(self.seen or str, sa.Text)()

    def restore(self, value: object) -> object:
        """Text goes back as text: the database reads a date, a decimal or a UUID from it, and loses nothing."""
        if value is None:
            return None
        if self.seen is bytes and isinstance(value, str):
            return base64.b64decode(value, validate=True)
        return json.dumps(value, ensure_ascii=False) if self.is_json else value


def to_json(value: object) -> object:
    match value:
        case None | str() | bool() | int():
            return value
        case float():
            return value if math.isfinite(value) else json.dumps(value)
        case Mapping():
            return {str(key): to_json(item) for key, item in value.items()}
        case list() | tuple():
            return [to_json(item) for item in value]
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
    return str(value)


def bytes_as_text(value: bytes) -> object:
    """In base64 a text would pass every detector. What is not UTF-8 becomes an object, which fails its row as text."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        return {}
