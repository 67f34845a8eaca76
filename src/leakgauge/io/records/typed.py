"""Reads a row's typed cells and its subject."""

import datetime
from collections.abc import Mapping

from leakgauge.core.records import Cell
from leakgauge.io.tables import names
from leakgauge.io.tables.values import as_text
from leakgauge.text.normalization import fold


def read_cells(row: Mapping[str, object], labels: Mapping[str, str]) -> tuple[Cell, ...]:
    values = {column: cell_value(names.cell(row, column), column) for column in labels}
    return tuple(Cell(column, labels[column], value) for column, value in values.items() if value)


def read_subject(row: Mapping[str, object], column: str) -> str:
    """Empty where the cell is. Like a pseudonym, it does not depend on letter case or on the file's format."""
    return fold(cell_value(names.cell(row, column), column))


def cell_value(value: object, column: str) -> str:
    """A workbook holds a date as midnight of that day, and its pseudonym has to match a CSV file's."""
    if isinstance(value, datetime.datetime) and value.timetz() == datetime.time():
        value = value.date()
    return as_text(value, column).strip()
