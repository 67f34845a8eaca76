"""Reads an anonymized file back as nested rows, each one value."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats.json.read import LINES_SUFFIXES
from leakgauge.formats.parquet.read import stored_types
from leakgauge.formats.records.nested import row_value
from leakgauge.formats.registry import open_tables
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import Layout, RowError, Table


def read_nested(path: Path) -> tuple[Layout, Iterator[list[object]]] | None:
    """Any JSON can be read so, and Parquet that was written so. None for other files."""
    name = path.name.lower().removesuffix(".gz")
    if path.is_dir() or not name.endswith((".json", ".parquet", *LINES_SUFFIXES)):
        return None
    file, table = open_tables(path, InputSettings(whole_record=True))[0]
    layout = Layout(table.output, id_column="", nested=True, is_array=table.is_array)
    if table.output != "parquet":
        return layout, _rows(path, table)
    types = stored_types(file)
    return (replace(layout, arrow_schema=types), _rows(path, table)) if types else None


def _rows(path: Path, table: Table) -> Iterator[list[object]]:
    for number, row in enumerate(table.rows(), 1):
        try:
            if row.problem:
                raise RowError(row.problem)
            yield [row_value(row.cells)]
        except RowError as error:
            raise InputError(f"Row {number} of {path} {error}, so the file cannot be copied whole.") from None
