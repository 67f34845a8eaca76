"""Writes a workbook in which every string is typed as text, so that none can be a formula."""

import datetime
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import IO, Any

from leakgauge.formats.table import Layout
from leakgauge.formats.values import cell_text

SHEET_ROWS = 1_048_575
"""Below the header."""
_CELL_UNITS = 32_767
_ESCAPE_UNITS = len("_x0000_")
_EXACT_INTEGERS = 10**15
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def write_xlsx(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    from leakgauge.formats.xlsx.workbook import StreamedWorkbook

    with StreamedWorkbook() as workbook:
        sheet = _new_sheet(workbook, layout)
        for index, line in enumerate(line for row in rows for line in _sheet_rows(layout, row)):
            if index and index % SHEET_ROWS == 0:
                sheet = _new_sheet(workbook, layout)
            sheet.append([_cell(sheet, value) for value in line])
        workbook.save(stream)


def _new_sheet(workbook: Any, layout: Layout) -> Any:
    sheet = workbook.create_sheet()
    sheet.append([_cell(sheet, name) for name in layout.columns])
    return sheet


def _sheet_rows(layout: Layout, row: list[object]) -> Iterator[list[object]]:
    """Placeholders can make a text longer than a cell holds. It then goes on in the next rows, under the same id."""
    values = [
        _as_excel_value(value, column in layout.date_columns) for column, value in zip(layout.columns, row, strict=True)
    ]
    pieces = [list(_split_to_fit_cells(value)) if isinstance(value, str) else [value] for value in values[1:]]
    for rest in zip_longest(*pieces):
        yield [values[0], *rest]


def _as_excel_value(value: object, is_date: bool) -> object:
    if is_date and isinstance(value, str):
        with suppress(ValueError):
            moment = datetime.datetime.fromisoformat(value)
            if moment.tzinfo is None and value[4:5] == "-":
                return moment if "T" in value else moment.date()
    inexact = isinstance(value, int) and abs(value) >= _EXACT_INTEGERS
    return cell_text(value) if inexact or isinstance(value, list | dict) else value


def fills_a_cell(text: str) -> bool:
    """Whether more of the text may follow in the next row."""
    room = _CELL_UNITS - _ESCAPE_UNITS
    return len(text) * _ESCAPE_UNITS > room and sum(map(_stored_length, text)) > room


def _stored_length(character: str) -> int:
    return _ESCAPE_UNITS if _NEEDS_ESCAPE.match(character) else 1 + (character > "\uffff")


def _split_to_fit_cells(text: str) -> Iterator[str]:
    if len(text) * _ESCAPE_UNITS <= _CELL_UNITS:
        yield text
        return
    start = units = 0
    for index, character in enumerate(text):
        width = _stored_length(character)
        if units + width > _CELL_UNITS:
            yield text[start:index]
            start, units = index, 0
        units += width
    yield text[start:]


def _cell(sheet: Any, value: object) -> object:
    from openpyxl.cell import WriteOnlyCell

    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, _NEEDS_ESCAPE.sub(lambda control: f"_x{ord(control[0]):04X}_", value))
    cell.data_type = "s"
    if value.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # stays text when someone edits the cell
    return cell
