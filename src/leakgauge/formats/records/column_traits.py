"""Settles for a whole column what one cell leaves open."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from leakgauge.model.document import Cell, Trait
from leakgauge.model.labels import LABELS, root
from leakgauge.text.dates import day_comes_first, fits_both_orders, is_dotted, is_midnight
from leakgauge.text.values import has_telling_case, may_differ_by_case


@dataclass
class _Seen:
    orders: dict[str, set[bool]] = field(default_factory=lambda: defaultdict(set))
    """By column, whether the day comes first in those cells that tell."""
    timed: set[str] = field(default_factory=set)
    """The columns with a time other than midnight."""
    spellings: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """By label and id in lower case, the spelling that sorts first. Capitals do, in whatever order the rows come."""


class ColumnTraits:
    def __init__(self, cells: Callable[[], Iterable[Cell]]) -> None:
        """All cells of the input are read once, and only if one of them leaves something open."""
        self._cells = cells

    def settle(self, cell: Cell) -> Cell:
        if _may_be_a_date(cell):
            cell = self._with_time(self._with_order(cell))
        if (
            _may_have_a_twin(cell)
            and self._seen.spellings[cell.label].get(cell.value.lower(), cell.value) != cell.value
        ):
            return replace(cell, traits=cell.traits | Trait.EXACT_CASE)
        return cell

    def _with_order(self, cell: Cell) -> Cell:
        if not fits_both_orders(cell.value):
            return cell
        orders = self._seen.orders[cell.column]
        if not orders and is_dotted(cell.value):  # by custom the day comes first
            return cell
        order = Trait.OPEN_ORDER if len(orders) != 1 else Trait.DAY_FIRST if True in orders else Trait.MONTH_FIRST
        return replace(cell, traits=cell.traits | order)

    def _with_time(self, cell: Cell) -> Cell:
        if Trait.WHOLE_DAY in cell.traits:  # a midnight that was read as its day
            time = "T00:00:00" if cell.column in self._seen.timed else ""
            return replace(cell, value=cell.value + time, traits=Trait.NONE)
        if is_midnight(cell.value) and cell.column not in self._seen.timed:
            return replace(cell, traits=cell.traits | Trait.WHOLE_DAY)
        return cell

    @cached_property
    def _seen(self) -> _Seen:
        seen = _Seen()
        for cell in self._cells():
            if _may_be_a_date(cell):
                if (order := day_comes_first(cell.value)) is not None:
                    seen.orders[cell.column].add(order)
                if is_midnight(cell.value) is False:
                    seen.timed.add(cell.column)
            if _may_have_a_twin(cell):
                spellings, lower = seen.spellings[cell.label], cell.value.lower()
                spellings[lower] = min(cell.value, spellings.get(lower, cell.value))
        return seen


def _may_be_a_date(cell: Cell) -> bool:
    is_dated = cell.label not in LABELS or (root(cell.label) == "date" and cell.label != "time")
    return Trait.WHOLE_DAY in cell.traits or (is_dated and not cell.is_missing)


def _may_have_a_twin(cell: Cell) -> bool:
    is_id = may_differ_by_case(cell.label, cell.value) and not cell.is_missing
    return is_id and not has_telling_case(cell.label, cell.value)
