"""What a table's first rows show, gathered in one pass that keeps none of them."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from leakgauge.formats import gold, names
from leakgauge.formats.table import Row, Table

_SAMPLED_ROWS = 100
_SEARCHED_ROWS = 10_000


@dataclass
class Survey:
    """The sets hold folded column names."""

    is_empty: bool = True
    keys: dict[str, None] = field(default_factory=dict)
    broken: Row | None = None
    with_integers: set[str] = field(default_factory=set)
    with_dates: set[str] = field(default_factory=set)
    with_spans: set[str] = field(default_factory=set)
    with_other_values: set[str] = field(default_factory=set)
    """Columns that have a gold format's name and hold something else."""
    has_nesting: bool = False
    """Some cell holds a list or an object, other than gold."""

    def add(self, row: Row, paths: Sequence[str]) -> None:
        self.is_empty = False
        self.broken = self.broken or (row if row.problem else None)
        nested = {path: value for path in paths if (value := names.cell(row.cells, path)) is not names.MISSING}
        for name, value in {**row.cells, **nested}.items():
            self.keys[name] = None
            if type(value) is int:
                self.with_integers.add(names.fold(name))
            elif isinstance(value, datetime.date):
                self.with_dates.add(names.fold(name))
            if (is_gold := gold.holds_spans(name, value)) is not None:
                (self.with_spans if is_gold else self.with_other_values).add(names.fold(name))
            elif isinstance(value, list | dict):
                self.has_nesting = True


def survey(table: Table, asked: Sequence[str]) -> Survey:
    """Where each row names its own columns, reads on for a while to find those that were asked for."""
    found = Survey()
    paths = [name for name in (*asked, *gold.TEXT_COLUMNS, *gold.ID_COLUMNS) if "." in name]
    for count, row in enumerate(islice(table.rows(), _SEARCHED_ROWS), 1):
        found.add(row, paths)
        if count % _SAMPLED_ROWS == 0 and (
            table.columns is not None or (found.keys and all(names.matches(found.keys, name) for name in asked))
        ):
            break
    return found
