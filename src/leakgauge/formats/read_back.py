"""Reads a run's anonymized file back, cell for cell, as its writer was given it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats.delimited import split_rows
from leakgauge.formats.encodings import UNDECODABLE, is_damaged
from leakgauge.formats.files import InputFile
from leakgauge.formats.json import LINES_SUFFIXES
from leakgauge.formats.parquet import stored_types
from leakgauge.formats.records.columns import Survey, survey
from leakgauge.formats.records.nested import row_value
from leakgauge.formats.registry import open_tables
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import FOLDER_OF_TEXTS, Layout, Row, RowError, Table
from leakgauge.formats.values import as_json, unescape_formula
from leakgauge.formats.xlsx import SHEET_ROWS, fills_a_cell
from leakgauge.model.paths import fold_name


def read_anonymized(path: Path, delimiter: str | None = None) -> tuple[Layout, Iterator[list[object]]]:
    """The rows hold the values of `layout.columns`. Unlike records, they keep a withheld text's null."""
    name = path.name.lower().removesuffix(".gz")
    if path.is_dir() or name.endswith(".txt"):
        tables = [table for _, table in open_tables(path, InputSettings(format="text"))]
        layout = Layout(format=FOLDER_OF_TEXTS if path.is_dir() else "text")
        return layout, _values(path, (row for table in tables for row in table.rows()), layout)
    is_delimited = name.endswith((".csv", ".tsv"))
    settings = InputSettings(
        delimiter=delimiter,
        header_row=1 if is_delimited or name.endswith(".xlsx") else None,
        sheet="1" if name.endswith(".xlsx") else None,
    )
    file, table = open_tables(path, settings)[0]
    # A Parquet table also lists the paths into its structs, which are no columns of the file.
    own_names = (tuple(row.cells) for row in table.rows() if not row.problem)
    columns = (table.columns or ()) if is_delimited else next(own_names, table.columns or ())
    if len(columns) < 2:
        advice = " If its delimiter is unusual, give --delimiter." if is_delimited else ""
        raise InputError(f"{path} is not a file that leakgauge wrote: it has no id and text columns.{advice}")
    if len(set(columns)) < len(columns):
        raise InputError(f"{path} is not a file that leakgauge wrote: two of its columns have one name.")
    # The file does not say which columns are text, so each one goes back with the type that it has.
    seen = Survey() if is_delimited else survey(table, ())
    id_column, *keep = map(unescape_formula, columns) if is_delimited else columns
    layout = Layout(
        table.output,
        id_column=id_column,
        text_columns=(),
        keep=tuple(keep),
        delimiter=table.delimiter,
        byte_order_mark=table.byte_order_mark,
        integer_ids=fold_name(id_column) in seen.with_integers,
        date_columns=tuple(name for name in keep if fold_name(name) in seen.with_dates),
        arrow_schema=table.arrow_schema(columns),
    )
    if layout.format == "xlsx":
        return layout, _join_continued_rows(_rows_of_all_sheets(path, settings, layout))
    return layout, _values(path, _delimited_rows(file, layout) if is_delimited else table.rows(), layout)


def _delimited_rows(file: InputFile, layout: Layout) -> Iterator[Row]:
    """Not the reader for input, which skips empty rows and fails a row whose id looks unlike the others."""
    for number, cells, _ in islice(split_rows(file, layout.delimiter), 1, None):
        if len(cells) > len(layout.columns):
            yield Row(f"Line {number}", problem="has more cells than the header")
        elif is_damaged("".join(cells)):
            yield Row(f"Line {number}", problem=UNDECODABLE)
        elif cells:
            yield Row(f"Line {number}", dict(zip(layout.columns, map(unescape_formula, cells), strict=False)))


def _values(path: Path, rows: Iterable[Row], layout: Layout) -> Iterator[list[object]]:
    for number, row in enumerate(rows, 1):
        if problem := row.problem or (row.cells.keys() - layout.columns and "has other fields than the first"):
            raise InputError(f"Row {number} of {path} {problem}, so the file cannot be copied whole.")
        yield [as_json(row.cells.get(column)) for column in layout.columns]


def _rows_of_all_sheets(path: Path, settings: InputSettings, layout: Layout) -> Iterator[list[object]]:
    sheet, rows = 1, 0
    while rows == (sheet - 1) * SHEET_ROWS:
        table = open_tables(path, settings.model_copy(update={"sheet": str(sheet)}))[0][1]
        for row in _values(path, table.rows(), layout):
            rows += 1
            yield row
        sheet += 1


def _join_continued_rows(lines: Iterable[list[object]]) -> Iterator[list[object]]:
    """A text too long for a cell goes on in the next row, and the break may fall inside a token."""
    row: list[object] = []
    is_continued = False
    for line in lines:
        if is_continued and line[0] == row[0]:
            row[1:] = [f"{cell}{more}" if more else cell for cell, more in zip(row[1:], line[1:], strict=True)]
        else:
            if row:
                yield row
            row = line.copy()
        is_continued = any(isinstance(cell, str) and fills_a_cell(cell) for cell in line)
    if row:
        yield row


def read_nested(path: Path) -> tuple[Layout, Iterator[list[object]]] | None:
    """Any JSON can be read so, and Parquet that was written so. None for other files."""
    name = path.name.lower().removesuffix(".gz")
    if path.is_dir() or not name.endswith((".json", ".parquet", *LINES_SUFFIXES)):
        return None
    file, table = open_tables(path, InputSettings(whole_record=True))[0]
    layout = Layout(table.output, id_column="", nested=True, is_array=table.is_array)
    if table.output != "parquet":
        return layout, _nested_rows(path, table)
    types = stored_types(file)
    return (replace(layout, arrow_schema=types), _nested_rows(path, table)) if types else None


def _nested_rows(path: Path, table: Table) -> Iterator[list[object]]:
    for number, row in enumerate(table.rows(), 1):
        try:
            if row.problem:
                raise RowError(row.problem)
            yield [row_value(row.cells)]
        except RowError as error:
            raise InputError(f"Row {number} of {path} {error}, so the file cannot be copied whole.") from None
