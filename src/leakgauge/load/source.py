"""Opens a file, a folder or a pattern as one stream of records."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from leakgauge.config.input import InputSettings
from leakgauge.errors import InputError
from leakgauge.load import gold, names
from leakgauge.load.columns import Columns, choose_columns
from leakgauge.load.files import InputFile
from leakgauge.load.formats import open_tables
from leakgauge.load.layout import Layout
from leakgauge.load.rows import to_records
from leakgauge.load.table import Row, Table
from leakgauge.records import Record

_SAMPLED_ROWS = 100


@dataclass(frozen=True)
class _Part:
    file: InputFile
    table: Table
    columns: Columns


@dataclass(frozen=True)
class Source:
    files: list[Path]
    """Every file that the records depend on."""
    layout: Layout
    _parts: list[_Part]

    def records(self, *, strict_gold: bool = False) -> Iterator[Record]:
        """Streams from the start each time. Rows are numbered on from one file to the next."""
        return to_records(self._rows(), strict_gold=strict_gold)

    def _rows(self) -> Iterator[tuple[Row, Columns]]:
        for number, part in enumerate(self._parts, 1):
            for row in part.table.rows():
                yield replace(row, place=f"{row.place} of file {number}") if part.file.root else row, part.columns


def open_source(path: str | Path, settings: InputSettings, also: Sequence[str] = ()) -> Source:
    """Raises InputError for whatever can be known before the records are read."""
    tables = open_tables(path, settings)
    parts = [
        _Part(file, table, choose_columns(table, file.name, settings, also))
        for file, table in tables
        if next(table.rows(), None) or table.columns
    ]
    parts = [part for part in parts if next(part.table.rows(), None)]
    if not parts:
        raise InputError(f"{path} holds no records.")
    first = parts[0].columns
    for part in parts:
        if list(map(names.fold, part.columns.texts)) != list(map(names.fold, first.texts)):
            raise InputError(f"{part.file.name} has another text column than the first file; set --text-column.")
    parts = [replace(part, columns=replace(first, id=part.columns.id)) for part in parts]
    files = [found for file, table in tables for found in (file.path, *table.companions)]
    return Source(files, _layout(parts[0], settings), parts)


def _layout(part: _Part, settings: InputSettings) -> Layout:
    file, table, columns = part.file, part.table, part.columns
    sample = [row.cells for row in islice(table.rows(), _SAMPLED_ROWS) if not row.problem] if columns.keep else []
    for name in columns.keep:
        if any(gold.is_gold_column(cells, name) for cells in sample):
            raise InputError(f"--keep {name!r} would copy gold spans, which quote the original; leave it out.")

    def holds(name: str, kind: type) -> bool:
        rows = islice(table.rows(), _SAMPLED_ROWS)
        return any(isinstance(names.cell(row.cells, name), kind) for row in rows)

    output = "texts" if table.output == "text" and file.root else table.output
    id_column = columns.id or _unused("id", (*columns.texts, *columns.keep))
    return Layout(
        format=output,
        suffix=_suffix(output, file),
        id_column=id_column,
        text_columns=columns.texts,
        keep=columns.keep,
        delimiter=table.delimiter,
        byte_order_mark=table.byte_order_mark,
        integer_ids=columns.id is None or holds(columns.id, int),
        numbered=table.ids_are_file_names and settings.id_column is None,
        date_columns=tuple(name for name in columns.keep if holds(name, datetime.date)),
        arrow_schema=table.arrow_schema((*filter(None, [columns.id]), *columns.keep)) if table.arrow_schema else "",
    )


def _suffix(output: str, file: InputFile) -> str:
    if output == "texts":
        return ""
    suffix = ".txt" if output == "text" else f".{output}"
    return f"{suffix}.gz" if file.compressed and output not in ("xlsx", "parquet") else suffix


def _unused(name: str, taken: Sequence[str]) -> str:
    return _unused(f"row_{name}", taken) if names.matches(taken, name) else name
