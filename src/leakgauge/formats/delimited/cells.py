"""Splits delimited text into cells, so that a stray quote costs one row and not the rest of the file."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leakgauge.formats import encodings
from leakgauge.model import limits

Line = tuple[int, str | None]

NO_DELIMITER = "\udfff"
"""For a file of one column. No decoded text holds this character."""
_BAD_QUOTE = "has a quote that is not closed, or not doubled inside its cell"
_SPACES = re.compile(" *")


class SplitRow(NamedTuple):
    line: int
    """The number of its first line."""
    cells: list[str]
    """Empty when there is a problem."""
    problem: str | None = None
    quoted: bool = False
    """Its first cell is in quotes."""
    lines: Sequence[Line] = ()
    """The lines that it was read from."""


def _size(line: Line) -> int:
    return len(line[1] or "") + 10  # an empty line takes memory too


class _RereadableLines:
    """Hands lines to the csv module, and remembers those of the current row so that they can be read again."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines = lines
        self._waiting: deque[Line] = deque()
        self._reread_budget = 0  # bounds the rereading, which could otherwise be quadratic
        self.taken: list[Line] = []
        self.size = 0

    def __iter__(self) -> "_RereadableLines":
        return self

    def __next__(self) -> str:
        if self._waiting:
            numbered = self._waiting.popleft()
            size = _size(numbered)
        else:
            numbered = next(self._lines)
            size = _size(numbered)
            self._reread_budget += 4 * size
        self.taken.append(numbered)
        self.size += size
        line = numbered[1]
        if line is None or self.size > limits.ROW_CHARACTERS:
            raise csv.Error
        return line

    def start_row(self) -> None:
        self.taken, self.size = [], 0

    def reread_all_but_first(self) -> None:
        again = self.taken[1:]
        if (cost := sum(map(_size, again))) <= self._reread_budget:
            self._reread_budget -= cost
            self._waiting.extendleft(reversed(again))
            del self.taken[1:]


def split_rows(lines: Iterator[Line], delimiter: str, *, spaced: bool) -> Iterator[SplitRow]:
    """`spaced` is for `a, "b"`, where one space belongs to each delimiter."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    feed = _RereadableLines(lines)
    reader = csv.reader(feed, delimiter=delimiter, strict=True, skipinitialspace=spaced)
    while True:
        feed.start_row()
        cells: list[str] | str
        try:
            cells = next(reader)
            if spaced and len(cells) <= limits.ROW_CELLS:
                cells = list(_restore_leading_spaces(cells, "".join(line or "" for _, line in feed.taken)))
        except StopIteration:
            return
        except csv.Error:
            cells = _recover_from_bad_quote(feed, delimiter)
        number, first = feed.taken[0]
        if isinstance(cells, str):
            yield SplitRow(number, [], cells)
        elif len(cells) > limits.ROW_CELLS:
            yield SplitRow(number, [], f"has more than the limit of {limits.ROW_CELLS:,} cells")
        elif encodings.is_damaged("".join(cells)):
            yield SplitRow(number, [], encodings.UNDECODABLE)
        else:
            yield SplitRow(number, cells, quoted=(first or "").startswith('"'), lines=feed.taken)


def _restore_leading_spaces(cells: list[str], source: str) -> Iterator[str]:
    """The csv module drops every space before a cell, though only the first is the delimiter's."""
    position = 0
    for index, cell in enumerate(cells):
        spaces = next(_SPACES.finditer(source, position))[0]
        position += len(spaces)
        if source.startswith('"', position):
            position += cell.count('"') + 2
            yield cell
        else:
            yield (spaces[1:] if index else spaces) + cell
        position += len(cell) + 1


def _recover_from_bad_quote(feed: _RereadableLines, delimiter: str) -> list[str] | str:
    first = feed.taken[0][1]
    if first is None or _size(feed.taken[0]) > limits.ROW_CHARACTERS:
        return limits.too_long(limits.ROW_CHARACTERS)
    too_long = feed.size > limits.ROW_CHARACTERS
    problem = f"{_BAD_QUOTE}, or {limits.too_long(limits.ROW_CHARACTERS)}" if too_long else _BAD_QUOTE
    feed.reread_all_but_first()
    if first.count('"') % 2 and len(feed.taken) == 1 and not _reaches_closing_quote(feed, delimiter):
        feed.reread_all_but_first()
    if len(feed.taken) > 1:
        return f"{problem} (the row runs to line {feed.taken[-1][0]})"
    if delimiter in ("\t", NO_DELIMITER):  # such files are often written with no quoting at all
        return first.rstrip("\r\n").split(delimiter)
    return problem


def _reaches_closing_quote(feed: _RereadableLines, delimiter: str) -> bool:
    """Takes the further lines of a broken cell, if it has any. Read as rows, their text would become ids."""
    feed.size = 0
    try:
        line = next((line for line in feed if line.count('"') % 2), "")
    except csv.Error:
        return False
    before, quote, after = line.partition('"')
    if not before.strip() or before.rstrip(" ").endswith(delimiter):  # where a cell's opening quote stands
        return bool(quote) and (not after.strip() or after.startswith(delimiter))
    return line.rstrip().endswith('"') or f'"{delimiter}' in line
