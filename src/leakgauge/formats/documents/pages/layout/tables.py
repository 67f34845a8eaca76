"""Reads lines that share gutters row by row."""

import re
from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from leakgauge.formats.documents.pages.layout.flow import Flow
from leakgauge.formats.documents.pages.layout.lines import Item, Line, Stretch, items_of, joined, lines_of
from leakgauge.formats.documents.pages.layout.prose import read_prose

_NUMBER = re.compile(r"[\W\d]*\d[\W\d]*(?<![-/])")
_MOST_LINES_OF_A_ROW = 8

Row = dict[int, list[Line]]
"""The lines of each column's cell."""


class Grid:
    def __init__(self, lines: list[Line], gutters: list[Stretch], flow: Flow) -> None:
        self.lines, self.gutters, self.flow = lines, gutters, flow
        self.cells = [self._cells(line) for line in lines]
        columns: list[list[Item]] = [[] for _ in range(len(gutters) + 1)]
        for cells in self.cells:
            for column, cell in cells.items():
                columns[column] += cell.items
        self.columns = [lines_of(column) for column in columns]
        self.margins = [(min(one.left for one in column), max(one.right for one in column)) for column in columns]
        self._drawn = [(min(one.number for one in column), max(one.number for one in column)) for column in columns]

    def _cells(self, line: Line) -> dict[int, Line]:
        cells = defaultdict(list)
        for item in line.items:
            cells[bisect(self.gutters, item.left, key=lambda gutter: gutter[1])].append(item)
        return {column: Line(items) for column, items in cells.items()}

    def is_drawn_apart(self, gutter: int) -> bool:
        """The file draws one of the columns beside it before it begins the other."""
        one, two = sorted(self._drawn[gutter : gutter + 2])
        return not self.flow.page.has_ocr and one[1] < two[0]

    def rules(self, gutter: int) -> list[bool]:
        return [self.flow.has_rule(one, two, self.gutters[gutter]) for one, two in pairwise(self.lines)]


def read_table(grid: Grid) -> list[Item]:
    return joined((_read_row(row, grid) for row in _rows(grid)), "\n")


def _read_row(row: Row, grid: Grid) -> list[Item]:
    cells = (read_prose(lines_of(items_of(row[at])), grid.flow, grid.margins[at], is_narrow=True) for at in sorted(row))
    return joined(cells, "\t")


def _rows(grid: Grid) -> list[Row]:
    strips = _strips(grid)
    is_drawn_by_rows = not grid.flow.page.has_ocr and not any(map(grid.is_drawn_apart, range(len(grid.gutters))))
    rows: list[Row] = []
    last_drawn = -1
    for strip in strips:
        may_be_row = len(strips) > 1 and len(strip) <= _MOST_LINES_OF_A_ROW
        for at in strip:
            line, cells = grid.lines[at], grid.cells[at]
            numbers = [item.number for item in line.items]
            if at == strip[0] or not (
                grid.lines[at - 1].space_to(line) < -0.35
                or (is_drawn_by_rows and min(numbers) < last_drawn and _is_drawn_on(rows[-1], cells))
                or _continues(rows[-1], cells, grid, may_be_row=may_be_row and len(strips) > 2)
            ):
                rows.append(defaultdict(list))
                last_drawn = -1
            last_drawn = max(last_drawn, *numbers)
            for column, cell in cells.items():
                rows[-1][column].append(cell)
    return rows


def _strips(grid: Grid) -> list[list[int]]:
    """The lines between two rules, or between spaces that are wider than those in a cell."""
    inside = [one.space_to(two) for column in grid.columns for one, two in pairwise(column)]
    tightest = sorted(inside)[len(inside) // 10] if inside else 0
    strips = [[0]]
    for at, (is_ruled, (one, two)) in enumerate(zip(grid.rules(0), pairwise(grid.lines), strict=True), 1):
        if is_ruled or one.space_to(two) > tightest + 0.25:
            strips.append([])
        strips[-1].append(at)
    return strips


def _is_drawn_on(row: Row, cells: dict[int, Line]) -> bool:
    return any(at in row and row[at][-1].items[-1].number + 1 == cell.items[0].number for at, cell in cells.items())


def _continues(row: Row, cells: dict[int, Line], grid: Grid, *, may_be_row: bool) -> bool:
    """Whether a line holds the rest of the cells above it."""
    stacked = [(row[at][-1], cell, grid.margins[at][1]) for at, cell in cells.items() if at in row]
    if any(_NUMBER.fullmatch(one.text) and _NUMBER.fullmatch(two.text) for one, two, _ in stacked):
        return False
    if min(row) not in cells:
        return may_be_row or len(stacked) == len(cells)
    if row[min(row)][-1].text.endswith(":"):
        return False
    if may_be_row and len(cells) != len(row):
        return True
    are_full = not any(one.has_room(two, margin) for one, two, margin in stacked)
    return are_full and (may_be_row or len(cells) < len(row)) and all(len(one.items) > 1 for one, _, _ in stacked)
