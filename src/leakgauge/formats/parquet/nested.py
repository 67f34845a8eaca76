"""Writes nested rows as Parquet. A field keeps its type, unless a replacement does not fit it and makes it text."""

import base64
import json
import tempfile
from collections.abc import Iterable
from itertools import islice
from typing import IO, Any

from leakgauge.formats.parquet.values import from_json_value
from leakgauge.formats.table import Layout
from leakgauge.formats.values import BINARY, cell_text

TYPES_KEY = b"leakgauge.types.v1"
"""In the file's metadata: the types that the fields came with, for `restore`."""
_GROUP_ROWS = 2048


class _Field:
    """Learns from the values what type can hold them all."""

    def __init__(self, given: Any = None) -> None:
        from pyarrow import types

        self._given = given.value_type if given is not None and types.is_dictionary(given) else given
        self._is_map = given is not None and types.is_map(given)
        self._members: dict[str, _Field] = {}
        self._item: _Field | None = None
        self._key = _Field(given.key_type) if self._is_map else None
        self._shapes: set[type] = set()
        self._fits = True

    def add(self, value: Any) -> None:
        if value is None:
            return
        is_object = isinstance(value, dict) and BINARY not in value
        self._shapes.add(dict if is_object else list if isinstance(value, list) else str)
        if is_object and self._key:
            for key, item in value.items():
                self._key.add(int(key) if key.removeprefix("-").isdecimal() and self._key.is_integer else key)
                self._items().add(item)
        elif is_object:
            for key, item in value.items():
                self._member(key).add(item)
        elif isinstance(value, list):
            for item in value:
                self._items().add(item)
        elif self._fits:
            self._add_scalar(value)

    @property
    def is_integer(self) -> bool:
        from pyarrow import types

        return self._given is not None and types.is_integer(self._given)

    def type(self, *, as_given: bool = False) -> Any:
        import pyarrow

        if self._shapes == {dict} and self._key:
            return pyarrow.map_(self._key.type(as_given=as_given), self._items().type(as_given=as_given))
        if self._shapes == {dict} and self._members:
            return pyarrow.struct([(key, one.type(as_given=as_given)) for key, one in self._members.items()])
        if self._shapes == {list}:
            return pyarrow.list_(self._items().type(as_given=as_given))
        is_kept = self._given is not None and self._shapes <= {str} and (self._fits or as_given)
        return self._given if is_kept else pyarrow.string()

    def _add_scalar(self, value: object) -> None:
        import pyarrow

        try:
            self._given = pyarrow.scalar(value).type if self._given is None else self._given
            if not (isinstance(value, str) and pyarrow.types.is_string(self._given)):
                pyarrow.scalar(_to_arrow(value, self._given), self._given)
        except (pyarrow.ArrowException, ValueError, TypeError, AttributeError, ArithmeticError):
            self._fits = False

    def _member(self, key: str) -> "_Field":
        if key not in self._members:
            fields = getattr(self._given, "fields", ())
            self._members[key] = _Field(next((field.type for field in fields if field.name == key), None))
        return self._members[key]

    def _items(self) -> "_Field":
        self._item = self._item or _Field(getattr(self._given, "item_type" if self._is_map else "value_type", None))
        return self._item


def write_nested(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    """The types are known only after the last row, so the rows wait in a file without a name."""
    import pyarrow
    import pyarrow.parquet

    given = pyarrow.ipc.read_schema(pyarrow.py_buffer(base64.b64decode(layout.arrow_schema)))
    root = _Field(pyarrow.struct(list(given)))
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for (row,) in rows:
            root.add(row)
            waiting.write(json.dumps(row) + "\n")
        if not pyarrow.types.is_struct(root.type()):  # every row is withheld, and a file needs a column
            root.add({"id": None})
        kind, original = root.type(), pyarrow.schema(list(root.type(as_given=True)))
        schema = pyarrow.schema(list(kind), {TYPES_KEY: base64.b64encode(original.serialize())})
        waiting.seek(0)
        with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
            while group := [_to_arrow(json.loads(line), kind) for line in islice(waiting, _GROUP_ROWS)]:
                writer.write_batch(pyarrow.RecordBatch.from_pylist(group, schema))


def _to_arrow(value: Any, kind: Any) -> Any:
    from pyarrow import types

    if value is None:
        return None
    if types.is_struct(kind):
        return {field.name: _to_arrow(value.get(field.name), field.type) for field in kind}
    if types.is_map(kind):
        parse_key = int if types.is_integer(kind.key_type) else str
        return [(_to_arrow(parse_key(k), kind.key_type), _to_arrow(one, kind.item_type)) for k, one in value.items()]
    if types.is_list(kind):
        return [_to_arrow(item, kind.value_type) for item in value]
    if types.is_binary(kind) or types.is_large_binary(kind) or types.is_fixed_size_binary(kind):
        return base64.b64decode(value[BINARY]) if isinstance(value, dict) else value.encode()
    return cell_text(value) if types.is_large_string(kind) else from_json_value(value, kind)
