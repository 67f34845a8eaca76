"""Reads Parquet, a few rows at a time."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from leakgauge.errors import InputError
from leakgauge.formats.files import InputFile
from leakgauge.formats.parquet.nested import TYPES_KEY
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import Row, Table
from leakgauge.model import limits

_BATCH_BYTES = 2**28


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


def open_parquet(file: InputFile, settings: InputSettings) -> Table:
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
        return str((reader.schema_arrow.metadata or {}).get(TYPES_KEY, b"").decode())


def is_parquet(file: InputFile, settings: InputSettings) -> bool:
    return file.head_bytes(5) == b"PAR1\x15"
