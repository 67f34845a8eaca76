"""Picks the few cells among many that a text may mention."""

from collections import defaultdict
from collections.abc import Iterable

from leakgauge.detect.known.base import Key
from leakgauge.detect.known.search import SearchedText, keys_of
from leakgauge.model.document import Cell


class CellIndex:
    """Where a column's cells share a form, as a thousand Annas do, the first stands for all: it would win anyway."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self._cells: dict[str, list[Cell]] = defaultdict(list)
        taken: dict[str, set[Key]] = defaultdict(set)
        for cell in sorted(cells, key=lambda one: (one.column, one.value)):
            for key in keys_of(cell) - taken[cell.column]:
                taken[cell.column].add(key)
                self._cells[key.sought].append(cell)
        self._lengths = set(map(len, self._cells))

    def candidates(self, text: SearchedText) -> set[Cell]:
        return {cell for sought in text.keys(self._lengths) for cell in self._cells.get(sought, ())}
