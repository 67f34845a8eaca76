"""Writes Parquet, giving the id and the kept columns the types that they came with."""

import base64
from collections.abc import Iterable, Iterator
from typing import IO, Any

from leakgauge.errors import InputError
from leakgauge.formats.parquet.nested import write_nested
from leakgauge.formats.parquet.values import from_json_value
from leakgauge.formats.table import Layout
from leakgauge.formats.values import cell_text

_GROUP_CHARACTERS = 2**24


def write_parquet(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    import pyarrow
    import pyarrow.parquet

    if layout.nested:
        write_nested(stream, layout, rows)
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
    """The type itself if `from_json_value` can rebuild its values, else text."""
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
        return pyarrow.array([from_json_value(value, field.type) for value in values], field.type)
    except (pyarrow.ArrowException, ValueError, TypeError, AttributeError, ArithmeticError):
        pass
    raise InputError(f"The column {field.name!r} has different types in different input files; run them separately.")
