"""Reads a row's typed cells and its subject."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import replace

from leakgauge.formats import names
from leakgauge.formats.values import as_text
from leakgauge.model.document import Cell, Trait
from leakgauge.text.values import identity, is_missing, may_be_missing


def read_cells(row: Mapping[str, object], labels: Mapping[str, str]) -> tuple[Cell, ...]:
    values = {column: names.cell(row, column) for column in labels}
    return filled(
        Cell(column, labels[column], cell_value(value, column), Trait.WHOLE_DAY if _is_midnight(value) else Trait.NONE)
        for column, value in values.items()
    )


def filled(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    """A row's distinct cells that are not empty. A name such as NA is missing if the row's date or phone is NA too."""
    row = {cell: is_missing(cell.label, cell.value) for cell in cells if cell.value}
    markers = {cell.value for cell, missing in row.items() if missing and may_be_missing(cell.value)}
    return tuple(
        replace(cell, traits=Trait.MISSING) if missing or cell.value in markers else cell
        for cell, missing in row.items()
    )


def subject_in(value: object, column: str, labels: Mapping[str, str]) -> str:
    """Empty where the cell is, or is missing. Like a pseudonym, it does not depend on the file's format."""
    label, written = labels.get(column, "identifier"), cell_value(value, column)
    return "" if is_missing(label, written) else identity(label, written)


def cell_value(value: object, column: str) -> str:
    """A workbook holds a date as midnight of that day, and its pseudonym has to match a CSV file's."""
    return as_text(
        value.date() if isinstance(value, datetime.datetime) and _is_midnight(value) else value, column
    ).strip()


def _is_midnight(value: object) -> bool:
    return isinstance(value, datetime.datetime) and value.timetz() == datetime.time()
