"""Reads a row's typed cells and its subject, and settles for a whole column what one cell leaves open."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from leakgauge.formats import names
from leakgauge.formats.values import as_text
from leakgauge.model.document import Cell, Trait
from leakgauge.model.labels import LABELS, root
from leakgauge.text.dates import day_comes_first, fits_both_orders, is_dotted, is_midnight
from leakgauge.text.values import has_telling_case, identity, is_missing, may_be_missing, may_differ_by_case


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


class ColumnTraits:
    """Is shown every cell of the input, and then settles each."""

    def __init__(self) -> None:
        self._orders: dict[str, set[bool]] = defaultdict(set)
        """By column, whether the day comes first in those cells that tell."""
        self._timed: set[str] = set()
        """The columns with a time other than midnight."""
        self._spellings: dict[str, dict[str, str]] = defaultdict(dict)
        """By label and id in lower case, the spelling that sorts first. Capitals do, in whatever order rows come."""

    def add(self, cell: Cell) -> None:
        if _may_be_a_date(cell):
            if (order := day_comes_first(cell.value)) is not None:
                self._orders[cell.column].add(order)
            if is_midnight(cell.value) is False:
                self._timed.add(cell.column)
        if _may_have_a_twin(cell):
            spellings, lower = self._spellings[cell.label], cell.value.lower()
            spellings[lower] = min(cell.value, spellings.get(lower, cell.value))

    def settle(self, cell: Cell) -> Cell:
        if _may_be_a_date(cell):
            cell = self._with_time(self._with_order(cell))
        if _may_have_a_twin(cell) and self._spellings[cell.label].get(cell.value.lower(), cell.value) != cell.value:
            return replace(cell, traits=cell.traits | Trait.EXACT_CASE)
        return cell

    def _with_order(self, cell: Cell) -> Cell:
        if not fits_both_orders(cell.value):
            return cell
        orders = self._orders[cell.column]
        if not orders and is_dotted(cell.value):  # by custom the day comes first
            return cell
        order = Trait.OPEN_ORDER if len(orders) != 1 else Trait.DAY_FIRST if True in orders else Trait.MONTH_FIRST
        return replace(cell, traits=cell.traits | order)

    def _with_time(self, cell: Cell) -> Cell:
        if Trait.WHOLE_DAY in cell.traits:  # a midnight that was read as its day
            time = "T00:00:00" if cell.column in self._timed else ""
            return replace(cell, value=cell.value + time, traits=Trait.NONE)
        if is_midnight(cell.value) and cell.column not in self._timed:
            return replace(cell, traits=cell.traits | Trait.WHOLE_DAY)
        return cell


def _may_be_a_date(cell: Cell) -> bool:
    is_dated = cell.label not in LABELS or (root(cell.label) == "date" and cell.label != "time")
    return Trait.WHOLE_DAY in cell.traits or (is_dated and not cell.is_missing)


def _may_have_a_twin(cell: Cell) -> bool:
    is_id = may_differ_by_case(cell.label, cell.value) and not cell.is_missing
    return is_id and not has_telling_case(cell.label, cell.value)
