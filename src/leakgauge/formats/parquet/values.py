"""Turns JSON values back into those of Parquet's types."""

import base64
import datetime
import decimal
import re
from typing import Any

from leakgauge.formats.values import cell_text

_NANOSECONDS = re.compile(r"\.\d{9}")


def _timestamp(text: str) -> datetime.datetime:
    """In UTC where it has a zone: importing pandera sets PYARROW_IGNORE_TIMEZONE, and pyarrow then drops offsets."""
    moment = datetime.datetime.fromisoformat(text)
    if _NANOSECONDS.search(text):  # which datetime drops
        import pandas as pd

        moment = pd.Timestamp(text)
    return moment.astimezone(datetime.UTC) if moment.tzinfo else moment


def from_json_value(value: Any, kind: Any) -> object:
    """Undoes the turning of a cell into a JSON value."""
    from pyarrow import types

    if value is None:
        return None
    if types.is_struct(kind):
        return {field.name: from_json_value(value.get(field.name), field.type) for field in kind}
    if types.is_list(kind):
        return [from_json_value(item, kind.value_type) for item in value]
    parsers = {
        types.is_string: cell_text,
        types.is_timestamp: _timestamp,
        types.is_date: datetime.date.fromisoformat,
        types.is_time: datetime.time.fromisoformat,
        types.is_decimal: decimal.Decimal,
        types.is_binary: base64.b64decode,
    }
    return next((parse(value) for test, parse in parsers.items() if test(kind)), value)
