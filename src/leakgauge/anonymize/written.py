"""Read a run's anonymized file back, cell for cell, as its writer was given it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from leakgauge.config.input import InputSettings
from leakgauge.errors import InputError
from leakgauge.load import Layout, open_source
from leakgauge.load.formats import open_tables
from leakgauge.load.table import Table
from leakgauge.load.values import as_json

# What Excel holds in a cell, less the longest escape, and in a sheet below its header.
_FULL_CELL = 32_767 - len("_x0000_")
_FULL_SHEET = 1_048_575


def read_written(path: Path) -> tuple[Layout, Iterator[list[object]]]:
    """The rows hold the values of `layout.columns`. Unlike records, they keep a withheld text's null."""
    name = path.name.lower().removesuffix(".gz")
    if path.is_dir() or name.endswith(".txt"):
        tables = [table for _, table in open_tables(path, InputSettings(format="text"))]
        layout = Layout(format="texts" if path.is_dir() else "text")
        return layout, _rows(path, tables, layout)
    settings = InputSettings(
        header_row=1 if name.endswith((".csv", ".tsv", ".xlsx")) else None,
        sheet="1" if name.endswith(".xlsx") else None,
    )
    table = open_tables(path, settings)[0][1]
    columns = table.columns or next((tuple(row.cells) for row in table.rows() if not row.problem), ())
    if len(columns) < 2:
        raise InputError(f"{path} is not a file that leakgauge wrote: it has no id and text columns.")
    settings = settings.model_copy(update={"id_column": columns[0], "text_column": columns[1:2], "keep": columns[2:]})
    layout = open_source(path, settings).layout
    if layout.format == "xlsx":
        return layout, _rejoined(_sheets(path, settings, layout))
    return layout, _rows(path, [table], layout)


def _rows(path: Path, tables: Iterable[Table], layout: Layout) -> Iterator[list[object]]:
    for number, row in enumerate((row for table in tables for row in table.rows()), 1):
        if problem := row.problem or (row.cells.keys() - layout.columns and "has other fields than the first"):
            raise InputError(f"Row {number} of {path} {problem}, so the file cannot be copied whole.")
        yield [as_json(row.cells.get(column)) for column in layout.columns]


def _sheets(path: Path, settings: InputSettings, layout: Layout) -> Iterator[list[object]]:
    sheet, rows = 1, 0
    while rows == (sheet - 1) * _FULL_SHEET:
        table = open_tables(path, settings.model_copy(update={"sheet": str(sheet)}))[0][1]
        for row in _rows(path, [table], layout):
            rows += 1
            yield row
        sheet += 1


def _rejoined(lines: Iterable[list[object]]) -> Iterator[list[object]]:
    """A text too long for a cell goes on in the next row, and the break may fall inside a token."""
    row: list[object] = []
    goes_on = False
    for line in lines:
        if goes_on and line[0] == row[0]:
            row[1:] = [f"{cell}{more}" if more else cell for cell, more in zip(row[1:], line[1:], strict=True)]
        else:
            if row:
                yield row
            row = line.copy()
        goes_on = any(isinstance(cell, str) and _cell_units(cell) > _FULL_CELL for cell in line)
    if row:
        yield row


def _cell_units(text: str) -> int:
    escaped = sum(character < " " and character not in "\t\n" for character in text)
    return len(text.encode("utf-16-le")) // 2 + escaped * (len("_x0000_") - 1)
