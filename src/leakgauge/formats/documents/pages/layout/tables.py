"""Reads lines that share gutters row by row."""

import re
from bisect import bisect
from collections import defaultdict
from itertools import accumulate, pairwise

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
        drawn = sorted((item.number, at) for at, column in enumerate(columns) for item in column)
        changes = [0] * len(columns)
        for (_, one), (_, two) in pairwise(drawn):
            changes[min(one, two)] += 1
            changes[max(one, two)] -= 1
        self.is_drawn_apart = [not flow.page.has_ocr and n <= 1 + len(lines) // 12 for n in accumulate(changes[:-1])]
        """For each gutter, whether the file draws one side before the other, and so hardly ever crosses it."""

    def _cells(self, line: Line) -> dict[int, Line]:
        cells = defaultdict(list)
        for item in line.items:
            cells[bisect(self.gutters, item.left, key=lambda gutter: gutter[1])].append(item)
        return {column: Line(items) for column, items in cells.items()}

    def tab_stops(self) -> list[float]:
        """Where three phrases or more begin under each other, inside what seemed to be one column."""
        starts = sorted(
            cell.items[at + 1].left
            for cells in self.cells
            for cell in cells.values()
            for at in range(len(cell.gaps))
            if cell.is_parted(at, self.flow.gutter)
        )
        return [one for one, two in zip(starts, starts[2:], strict=False) if two - one < self.flow.gutter / 3]

    def rules(self, gutter: int) -> list[bool]:
        return [self.flow.has_rule(one, two, self.gutters[gutter]) for one, two in pairwise(self.lines)]


def clear_stops(line: Line, stops: list[float], least: float) -> bool:
    """Opens a gutter before each word that begins at a stop. False if the line runs across one.

    In a ruled row the rules say where cells end, and a stop may be where numbers of one length happen to begin.
    """
    is_ruled = sum(item.is_walled for item in line.items) > 2
    for one, two in pairwise(line.items):
        is_at_stop = bisect(stops, two.left - least / 3) < bisect(stops, two.left + least / 3)
        if is_at_stop and two.left - one.right > (least if is_ruled else least / 2):
            one.right, one.is_walled = max(min(one.right, two.left - 1.4 * least), one.left), True
    return all(bisect(stops, item.left + least / 2) >= bisect(stops, item.right + least) for item in line.items)


def read_table(grid: Grid) -> list[Item]:
    return joined((_read_row(row, grid) for row in _rows(grid)), "\n")


def _read_row(row: Row, grid: Grid) -> list[Item]:
    cells = (read_prose(lines_of(items_of(row[at])), grid.flow, grid.margins[at], is_narrow=True) for at in sorted(row))
    return joined(cells, "\t")


def _rows(grid: Grid) -> list[Row]:
    rules = grid.rules(0)
    strips = _strips(grid, rules)
    is_drawn_by_rows = not grid.flow.page.has_ocr and not any(grid.is_drawn_apart)
    rows: list[Row] = []
    last_drawn, ruled = -1, sum(rules)
    for strip in strips:
        may_be_row = len(strips) > 2 and len(strip) <= _MOST_LINES_OF_A_ROW
        is_boxed = may_be_row and len(strip) <= 4 and ruled > 1
        for at in strip:
            line, cells = grid.lines[at], grid.cells[at]
            numbers = [item.number for item in line.items]
            if at == strip[0] or not (
                grid.lines[at - 1].space_to(line) < -0.35
                or (is_drawn_by_rows and min(numbers) < last_drawn and _is_drawn_on(rows[-1], cells))
                or _continues(rows[-1], cells, grid, may_be_row=may_be_row, is_boxed=is_boxed)
            ):
                rows.append(defaultdict(list))
                last_drawn = -1
            last_drawn = max(last_drawn, *numbers)
            for column, cell in cells.items():
                rows[-1][column].append(cell)
    return rows


def _strips(grid: Grid, rules: list[bool]) -> list[list[int]]:
    """The lines between two rules, or between spaces that are wider than those in a cell."""
    inside = [one.space_to(two) for column in grid.columns for one, two in pairwise(column)]
    tightest = sorted(inside)[len(inside) // 10] if inside else 0
    strips = [[0]]
    for at, (is_ruled, (one, two)) in enumerate(zip(rules, pairwise(grid.lines), strict=True), 1):
        if is_ruled or one.space_to(two) > tightest + 0.25:
            strips.append([])
        strips[-1].append(at)
    return strips


def _is_drawn_on(row: Row, cells: dict[int, Line]) -> bool:
    return any(at in row and row[at][-1].items[-1].number + 1 == cell.items[0].number for at, cell in cells.items())


def _continues(row: Row, cells: dict[int, Line], grid: Grid, *, may_be_row: bool, is_boxed: bool) -> bool:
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
    if any(one.has_room(two, margin) for one, two, margin in stacked):
        return False
    runs_on = may_be_row and any(cell.text[:1].islower() for cell in cells.values())
    return is_boxed or runs_on or (len(cells) < len(row) and any(len(one.items) > 1 for one, _, _ in stacked))
