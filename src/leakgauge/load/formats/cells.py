"""Splits delimited text into cells, so that a stray quote costs one row and not the rest of the file."""

import csv
from collections import deque
from collections.abc import Iterator

from leakgauge.load import encodings, limits

Line = tuple[int, str | None]

NO_DELIMITER = "\udfff"
"""For a file of one column. No decoded text holds this character."""
_BAD_QUOTE = "has a quote that is not closed, or not doubled inside its cell"


class _Feed:
    """Hands lines to the csv module, and remembers those of the current row so that they can be read again."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines = lines
        self._waiting: deque[Line] = deque()
        self._credit = 0  # bounds the rereading, which could otherwise be quadratic
        self.taken: list[Line] = []
        self.size = 0

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        if not self._waiting:
            self._waiting.append(next(self._lines))
            self._credit += 4
        self.taken.append(self._waiting.popleft())
        line = self.taken[-1][1]
        self.size += len(line or "") + 10  # an empty line takes memory too
        if line is None or self.size > limits.ROW_CHARACTERS:
            raise csv.Error
        return line

    def start_row(self) -> None:
        self.taken, self.size = [], 0

    def reread_after(self, kept: int) -> None:
        again = self.taken[kept:]
        if len(again) <= self._credit:
            self._credit -= len(again)
            self._waiting.extendleft(reversed(again))
            del self.taken[kept:]


def split_rows(lines: Iterator[Line], delimiter: str) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line number, with its cells or with what is wrong."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    feed = _Feed(lines)
    reader = csv.reader(feed, delimiter=delimiter, strict=True, skipinitialspace=delimiter in ",;|")
    while True:
        feed.start_row()
        cells: list[str] | str
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = _recover(feed, delimiter)
        damaged = not isinstance(cells, str) and any(map(encodings.is_damaged, cells))
        yield feed.taken[0][0], encodings.UNDECODABLE if damaged else cells


def _recover(feed: _Feed, delimiter: str) -> list[str] | str:
    first = feed.taken[0][1]
    if first is None:
        return limits.too_long(limits.ROW_CHARACTERS)
    too_long = feed.size > limits.ROW_CHARACTERS
    feed.reread_after(1)
    if first.count('"') % 2 and (last := _rest_of_broken_cell(feed, delimiter)):
        problem = limits.too_long(limits.ROW_CHARACTERS) if too_long else _BAD_QUOTE
        return f"{problem} (the row runs to line {last})"
    if delimiter in ("\t", NO_DELIMITER):  # such files are often written with no quoting at all
        return first.rstrip("\r\n").split(delimiter)
    return _BAD_QUOTE


def _rest_of_broken_cell(feed: _Feed, delimiter: str) -> int | None:
    """Pass over the further lines of a broken cell, if it has any. Read as rows, their text would become ids."""
    feed.size = 0
    try:
        line = next((line for line in feed if line.count('"') % 2), "")
    except csv.Error:
        line = ""
    before, quote, after = line.partition('"') if line.count('"') == 1 else line.rpartition('"')
    closes = bool(quote) and (not after.strip() or after.startswith(delimiter))
    opens = line.lstrip().startswith('"') or f'{delimiter}"' in before + quote
    if closes and not (opens and after.strip()):
        return feed.taken[-1][0]
    feed.reread_after(1)
    return None
