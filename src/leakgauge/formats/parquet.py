"""Parquet, read a few rows at a time and written with the types that its columns came with."""

import base64
import datetime
import decimal
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from leakgauge.errors import InputError
from leakgauge.formats.files import InputFile
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import Format, Layout, Row, Table
from leakgauge.formats.values import BINARY, cell_text
from leakgauge.model import limits

_BATCH_BYTES = 2**28
_TYPES_KEY = b"leakgauge.types.v1"
"""In the file's metadata: the types that the fields came with, for `restore`."""
_GROUP_ROWS = 2048
_NANOSECONDS = re.compile(r"\.\d{9}")
_GROUP_CHARACTERS = 2**24


@contextmanager
def _reader(file: InputFile) -> Iterator[Any]:
    import pyarrow
    import pyarrow.parquet

    with file.open_seekable() as stream:
        try:
            yield pyarrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
            raise InputError(f"{file.name} is not a Parquet file, or is damaged.") from None


def _chunk_sizes(metadata: Any) -> list[int]:
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    return [group.column(index).total_uncompressed_size for group in groups for index in range(group.num_columns)]


def _rows(file: InputFile, batch_size: int, maps: str | None) -> Iterator[Row]:
    with _reader(file) as reader:
        batches = reader.iter_batches(batch_size, use_threads=False)
        for number, cells in enumerate((cells for batch in batches for cells in _cells(batch, maps)), 1):
            place = f"Row {number}"
            yield (
                Row(place, problem="holds a value that is not valid for its type")
                if cells is None
                else Row(place, cells)
            )


def _cells(batch: Any, maps: str | None) -> list[dict[str, object] | None]:
    try:
        return list(batch.to_pylist(maps_as_pydicts=maps))
    except (KeyError, ValueError, OverflowError):
        rows = range(batch.num_rows)
        return [None] if len(rows) == 1 else [cells for row in rows for cells in _cells(batch.slice(row, 1), maps)]


def _open(file: InputFile, settings: InputSettings) -> Table:
    import pyarrow

    with _reader(file) as reader:
        schema, sizes = reader.schema_arrow, _chunk_sizes(reader.metadata)
        columns = tuple(schema.names)
        paths = [
            f"{one.name}.{inner.name}" for one in schema if pyarrow.types.is_struct(one.type) for inner in one.type
        ]
    limits.check_unpacked(file.name, file.path.stat().st_size, sum(sizes))
    # A dictionary lets every row repeat a value as large as its whole column chunk.
    batch_size = max(1, min(256, _BATCH_BYTES // max([1, *sizes])))

    def types_of(wanted: tuple[str, ...]) -> str:
        fields = [one for one in schema if one.name in wanted]
        return base64.b64encode(pyarrow.schema(fields).remove_metadata().serialize()).decode()

    maps = "strict" if settings.is_nested else None  # as objects, which a path can reach into
    return Table(lambda: _rows(file, batch_size, maps), "parquet", (*columns, *paths), arrow_schema=types_of)


def stored_types(file: InputFile) -> str:
    """The types that the nested rows of an anonymized file came with. Empty for any other file."""
    with _reader(file) as reader:
        return str((reader.schema_arrow.metadata or {}).get(_TYPES_KEY, b"").decode())


def _recognizes(file: InputFile, settings: InputSettings) -> bool:
    return file.head_bytes(5) == b"PAR1\x15"


def _write(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    import pyarrow
    import pyarrow.parquet

    if layout.nested:
        _write_nested(stream, layout, rows)
        return
    schema = _schema(layout)
    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for group in _row_groups(rows):
            arrays = [_array(values, field) for values, field in zip(zip(*group, strict=True), schema, strict=True)]
            writer.write_batch(pyarrow.record_batch(arrays, schema=schema))


def _schema(layout: Layout) -> Any:
    import pyarrow

    stored = base64.b64decode(layout.arrow_schema)
    types = {field.name: field.type for field in pyarrow.ipc.read_schema(pyarrow.py_buffer(stored))} if stored else {}
    id_type = types.get(layout.id_column, pyarrow.int64())
    types[layout.id_column] = id_type if layout.integer_ids and pyarrow.types.is_integer(id_type) else pyarrow.string()
    return pyarrow.schema([(name, _writable_type(types.get(name, pyarrow.string()))) for name in layout.columns])


def _writable_type(kind: Any) -> Any:
    """The type itself if `_from_json_value` can rebuild its values, else text."""
    import pyarrow
    from pyarrow import types

    if types.is_dictionary(kind):
        return _writable_type(kind.value_type)
    if types.is_struct(kind):
        return pyarrow.struct([(field.name, _writable_type(field.type)) for field in kind])
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return pyarrow.list_(_writable_type(kind.value_type))
    if types.is_binary(kind) or types.is_large_binary(kind) or types.is_fixed_size_binary(kind):
        return pyarrow.binary()
    rebuilt = (types.is_boolean, types.is_integer, types.is_floating, types.is_decimal)
    in_time = (types.is_timestamp, types.is_date, types.is_time)
    return kind if any(test(kind) for test in (*rebuilt, *in_time)) else pyarrow.string()


def _row_groups(rows: Iterable[list[object]]) -> Iterator[list[list[object]]]:
    group, size = [], 0
    for row in rows:
        group.append(row)
        size += sum(len(cell_text(value)) + 100 for value in row)
        if size > _GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _array(values: Iterable[object], field: Any) -> Any:
    import pyarrow

    try:
        return pyarrow.array([_from_json_value(value, field.type) for value in values], field.type)
    except (pyarrow.ArrowException, ValueError, TypeError, AttributeError, ArithmeticError):
        pass
    raise InputError(f"The column {field.name!r} has different types in different input files; run them separately.")


def _timestamp(text: str) -> datetime.datetime:
    """In UTC where it has a zone: importing pandera sets PYARROW_IGNORE_TIMEZONE, and pyarrow then drops offsets."""
    moment = datetime.datetime.fromisoformat(text)
    if _NANOSECONDS.search(text):  # which datetime drops
        import pandas as pd

        moment = pd.Timestamp(text)
    return moment.astimezone(datetime.UTC) if moment.tzinfo else moment


def _from_json_value(value: Any, kind: Any) -> object:
    """Undoes the turning of a cell into a JSON value."""
    from pyarrow import types

    if value is None:
        return None
    if types.is_struct(kind):
        return {field.name: _from_json_value(value.get(field.name), field.type) for field in kind}
    if types.is_list(kind):
        return [_from_json_value(item, kind.value_type) for item in value]
    parsers = {
        types.is_string: cell_text,
        types.is_timestamp: _timestamp,
        types.is_date: datetime.date.fromisoformat,
        types.is_time: datetime.time.fromisoformat,
        types.is_decimal: decimal.Decimal,
        types.is_binary: base64.b64decode,
    }
    return next((parse(value) for test, parse in parsers.items() if test(kind)), value)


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


def _write_nested(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    """A field keeps its type, unless a replacement does not fit it and makes it text.

    So the types are known only after the last row, and the rows wait in a file without a name.
    """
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
        schema = pyarrow.schema(list(kind), {_TYPES_KEY: base64.b64encode(original.serialize())})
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
    return cell_text(value) if types.is_large_string(kind) else _from_json_value(value, kind)


PARQUET = Format("parquet", (".parquet", ".pq"), _open, _recognizes, _write)
