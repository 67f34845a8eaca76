"""Finds rows that two stray quotes have turned into one cell of an earlier row.

That is valid CSV. But only text columns are anonymized: elsewhere those rows would be published raw, or dropped.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from leakgauge.io.formats.delimited.cells import SplitRow, split_rows
from leakgauge.io.formats.delimited.fragments import non_letters
from leakgauge.io.formats.header import Header

_LINE_BREAK = re.compile(r"\r\n?|\n")
_STRAY_QUOTE = "has a stray quote, which takes the lines below it into one cell"


def separate_rows(row: SplitRow, header: Header, delimiter: str, *, spaced: bool) -> Iterable[SplitRow]:
    """The row itself if it is sound. Else its failure, followed by the rows inside it if all can be told apart."""
    if len(row.lines) < 2 or not header.has_text:
        return [row]
    first, *rest = (line or "" for _, line in row.lines)
    owners = (index for index, cell in enumerate(row.cells) for _ in _LINE_BREAK.finditer(cell))
    # A line break at a cell's edge is only white space.
    with_breaks = {index for index, cell in enumerate(row.cells) if _LINE_BREAK.search(cell.strip())}
    lines_of: dict[int, list[str]] = defaultdict(list)
    for index, line in zip(owners, rest, strict=False):
        if line.strip() and index in with_breaks:
            lines_of[index].append(line)

    def holds_rows(index: int) -> bool:
        full = [_has_every_cell(line, header, delimiter, spaced=spaced) for line in lines_of[index]]
        alike = [_starts_alike(line, first, header, delimiter) for line in lines_of[index]]
        if index == header.id_index or index in header.kept_indexes:
            return index == header.id_index or any(full) or any(alike)
        if lines_of.keys() & header.text_indexes:  # most likely the text itself, or another tool's copy of it
            return False
        return any(map(min, full, alike)) if header.text_index else all(full)

    if not any(map(holds_rows, lines_of.keys() - header.text_indexes)):
        return [row]
    if all(_starts_alike(line, first, header, delimiter) for line in rest if line.strip()):
        return _reread(row, delimiter, spaced=spaced)
    problem = f"{_STRAY_QUOTE}, or a line break in its id (the row runs to line {row.lines[-1][0]})"
    return [SplitRow(row.line, [], problem)]


def _reread(row: SplitRow, delimiter: str, *, spaced: bool) -> Iterator[SplitRow]:
    yield SplitRow(row.line, [], _STRAY_QUOTE)
    for line in row.lines[1:]:  # one at a time, so that no quote can join them again
        yield from split_rows(iter([line]), delimiter, spaced=spaced)


def _has_every_cell(line: str, header: Header, delimiter: str, *, spaced: bool) -> bool:
    """In prose, a space follows each comma."""
    delimiters = line.count(delimiter) - (0 if spaced else line.count(f"{delimiter} "))
    return delimiters >= max(1, len(header.columns) - 1)


def _starts_alike(line: str, first: str, header: Header, delimiter: str) -> bool:
    """Whether the line reaches the text column, and starts with a number or code as the row's first line does."""
    own, other = (non_letters(one.partition(delimiter)[0].strip('"')) for one in (first, line))
    return 0 < (header.text_index or 0) <= line.count(delimiter) and own == other and "9" in own and " " not in own
