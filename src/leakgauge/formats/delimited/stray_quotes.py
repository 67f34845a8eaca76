"""Finds rows that two stray quotes have turned into one cell of an earlier row.

That is valid CSV. But only text columns are anonymized: elsewhere those rows would be published raw, or dropped.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from leakgauge.formats.delimited.cells import Line, SplitRow, split_rows
from leakgauge.formats.header import Header
from leakgauge.formats.later_headers import CurrentHeader
from leakgauge.formats.shapes import Shape, shape_of
from leakgauge.formats.table import Doubt, Tally

_LINE_BREAK = re.compile(r"\r\n?|\n")
_STRAY_QUOTE = "has a stray quote, which takes the lines below it into one cell"
_SAMPLED_LINES = 100


class StrayQuotes:
    def __init__(self, current: CurrentHeader, delimiter: str, tally: Tally, *, spaced: bool) -> None:
        self._current = current
        self._delimiter = delimiter
        self._tally = tally
        self._spaced = spaced

    def separate_rows(self, row: SplitRow) -> Iterable[SplitRow]:
        """The row itself if it is sound. Else its failure, followed by the rows inside it if all can be told apart."""
        header = self._current.header
        if len(row.lines) < 2 or not header.has_text or not (suspects := _lines_outside_texts(row, header)):
            return [row]
        lines = [one.cells for found in suspects.values() for one in islice(self._split(found), _SAMPLED_LINES)]
        if header.id_index not in suspects and not any(self._is_like_a_row(cells, row) for cells in lines):
            self._tally.doubts[Doubt.ROWS_IN_CELL] += any(self._may_be_a_row(cells, row) for cells in lines)
            return [row]
        inside = [line for line in row.lines[1:] if (line[1] or "").strip()]
        if all(self._is_full(one.cells) and self._starts_alike(one.cells, row) for one in self._split(inside)):
            return [SplitRow(row.line, [], _STRAY_QUOTE), *self._split(inside)]
        problem = f"{_STRAY_QUOTE}, or a line break in its id (the row runs to line {row.lines[-1][0]})"
        return [SplitRow(row.line, [], problem)]

    def _split(self, lines: Iterable[Line]) -> Iterator[SplitRow]:
        for line in lines:  # one at a time, so that no quote can join them again
            yield from split_rows(iter([line]), self._delimiter, spaced=self._spaced)

    def _is_full(self, cells: list[str]) -> bool:
        """In prose, a space follows each comma."""
        is_prose = not self._spaced and all(cell.startswith(" ") for cell in cells[1:])
        return len(cells) == len(self._current.header.columns) and not is_prose

    def _suits(self, index: int, cells: list[str], row: SplitRow) -> bool:
        """Whether a cell is shaped like those above it, the one on the row's own first line included."""
        header, shape = self._current.header, shape_of(cells[index])
        if index >= min(len(row.cells), len(header.columns)):
            return False
        own = shape_of(_LINE_BREAK.split(row.cells[index], maxsplit=1)[0])
        return shape is own or shape in self._current.shapes.seen_in(header, index)

    def _starts_alike(self, cells: list[str], row: SplitRow) -> bool:
        """With the text first, a fragment of a cell cannot be told from a row."""
        header = self._current.header
        return bool(header.text_index) and self._suits(header.id_index or 0, cells, row)

    def _may_be_a_row(self, cells: list[str], row: SplitRow) -> bool:
        reaches_text = len(cells) > (self._current.header.text_index or 1)
        return self._is_full(cells) or (reaches_text and self._is_numbered_alike(cells, row))

    def _is_numbered_alike(self, cells: list[str], row: SplitRow) -> bool:
        index = self._current.header.id_index or 0
        return index < len(cells) and shape_of(cells[index]) is Shape.CODE and self._starts_alike(cells, row)

    def _is_like_a_row(self, cells: list[str], row: SplitRow) -> bool:
        """One cell may suit its column by chance, so it takes two, or a number like the row's own."""
        if not self._is_full(cells):
            return False
        texts = self._current.header.text_indexes
        suits = {
            index: self._suits(index, cells, row) for index, cell in enumerate(cells) if cell and index not in texts
        }
        if not all(fits or '"' in cells[index] for index, fits in suits.items()):  # the stray quote alters its cell
            return self._is_numbered_alike(cells, row) and sum(suits.values()) * 2 >= len(suits)
        prose = sum(shape_of(cells[index]) is Shape.PROSE for index in texts)
        return sum(suits.values()) + prose > 1 or self._is_numbered_alike(cells, row)


def _lines_outside_texts(row: SplitRow, header: Header) -> dict[int, list[Line]]:
    """The lines that start inside a cell, by its column. A line break at a cell's edge is only white space."""
    broken = {index for index, cell in enumerate(row.cells) if _LINE_BREAK.search(cell.strip())}
    if broken & header.text_indexes:  # a column that is left out most likely holds another tool's copy of the text
        broken &= {header.id_index, *header.kept_indexes}
    broken = {index for index in broken - header.text_indexes if not _is_json(row.cells[index])}
    if not broken:
        return {}
    owners = (index for index, cell in enumerate(row.cells) for _ in _LINE_BREAK.finditer(cell))
    lines: dict[int, list[Line]] = defaultdict(list)
    for index, line in zip(owners, row.lines[1:], strict=False):
        if index in broken and (line[1] or "").strip():
            lines[index].append(line)
    return lines


def _is_json(cell: str) -> bool:
    cell = cell.strip()
    return cell[0] + cell[-1] in ("{}", "[]")
