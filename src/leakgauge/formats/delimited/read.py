"""Reads CSV and TSV, and finds the delimiter and the header by looking for the text column."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile, islice, takewhile

from leakgauge.errors import InputError
from leakgauge.formats import names
from leakgauge.formats.delimited.cells import NO_DELIMITER, SplitRow, split_rows
from leakgauge.formats.delimited.fragments import FRAGMENT, FirstCells
from leakgauge.formats.delimited.stray_quotes import StrayQuotes
from leakgauge.formats.files import InputFile
from leakgauge.formats.header import Header, find_header, rows_to_search
from leakgauge.formats.later_headers import CurrentHeader
from leakgauge.formats.lookahead import Lookahead
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import Row, Table, Tally

_DELIMITERS = ",;\t|"
_HEADER_CHARACTERS = 2**17
_SAMPLED_ROWS = 20
_SAMPLED_CHARACTERS = 200
_TITLE_CHARACTERS = 80


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    header: Header
    spaced: bool
    """Header and rows have a space after the delimiter. Otherwise one is the text's own, and offsets count it."""


def _find_dialect(file: InputFile, settings: InputSettings) -> _Dialect | None:
    first_lines = islice(file.lines(), rows_to_search(settings) + 10)
    lines = [(number, line and line[:_HEADER_CHARACTERS]) for number, line in first_lines]
    found = []
    for delimiter in settings.delimiter or _DELIMITERS:
        rows = split_rows(iter(lines), delimiter, spaced=delimiter != " ")
        grid = [(row.line, row.cells) for row in rows if not row.problem]
        if header := find_header(grid, settings):
            width = len(header.columns)
            starts = (
                lines[number - 1][1] or "" for number, cells in grid if number >= header.number and any(cells[1:])
            )
            after = [line.partition(delimiter)[2][:1] for line in starts]
            spaced = after[:1] == [" "] and set(after) <= {" ", '"'}
            full_rows = sum(len(cells) == width for _, cells in grid) if width > 1 else 0
            found.append(((header.has_text, full_rows, width), _Dialect(delimiter, header, spaced)))
    return max(found, key=lambda one: one[0])[1] if found else None


def _split_below_header(file: InputFile, dialect: _Dialect) -> Iterator[SplitRow]:
    header = dialect.header
    delimiter = dialect.delimiter if len(header.columns) > 1 else NO_DELIMITER
    lines = dropwhile(lambda line: line[0] < header.number, file.lines())
    return islice(split_rows(lines, delimiter, spaced=dialect.spaced), 1 if header.number else 0, None)


def _data_rows(file: InputFile, dialect: _Dialect, current: CurrentHeader, tally: Tally) -> Iterator[SplitRow]:
    """The rows that are neither empty nor headers. `current` is kept at the header of the latest."""
    rows = Lookahead(_split_below_header(file, dialect))
    stray_quotes = StrayQuotes(current, dialect.delimiter, tally, spaced=dialect.spaced)

    def below() -> list[list[str]]:
        return [row.cells for row in rows.peek()]

    for whole in rows:
        for row in stray_quotes.separate_rows(whole):
            if row.problem or not (
                current.header.is_empty_row(row.cells) or current.change_at(row.line, row.cells, below)
            ):
                yield row


def _first_cells(header: Header, sample: list[list[str]]) -> FirstCells | None:
    """None where the text is the first column: a fragment then lands in the text, and is anonymized."""
    if not header.text_index:
        return None
    return FirstCells(
        [[] if _cell_count_problem(cells, header) else cells for cells in sample], are_ids=header.id_index == 0
    )


def _sample(file: InputFile, dialect: _Dialect, settings: InputSettings) -> list[list[str]]:
    """The first rows of the first table. The start of each cell is enough, and whole texts could be large."""
    tally = Tally()
    rows = _data_rows(file, dialect, CurrentHeader(dialect.header, settings, tally), tally)
    of_first_table = takewhile(lambda _: not tally.skipped[Skip.LATER_HEADER], rows)
    return [[cell[:_SAMPLED_CHARACTERS] for cell in row.cells] for row in islice(of_first_table, _SAMPLED_ROWS)]


def _rows(file: InputFile, dialect: _Dialect, settings: InputSettings) -> Iterator[Row]:
    header, tally = dialect.header, Tally()
    current = CurrentHeader(header, settings, tally)
    first_cells = _first_cells(header, _sample(file, dialect, settings))
    follows_broken_row = False
    for number, cells, problem, quoted, _ in _data_rows(file, dialect, current, tally):
        if current.header.columns != header.columns:
            header = current.header
            first_cells = _first_cells(header, [])
        is_short = len(cells) < len(header.columns)
        problem = problem or current.problem(cells) or _cell_count_problem(cells, header)
        if first_cells and not problem:
            if not quoted and first_cells.is_fragment(cells, near_broken_row=follows_broken_row or is_short):
                problem = FRAGMENT
            else:
                first_cells.learn(cells)
        follows_broken_row = is_short or bool(problem)
        yield Row(f"Line {number}", problem=problem) if problem else header.row(f"Line {number}", cells)


def _count(file: InputFile, dialect: _Dialect, settings: InputSettings) -> Tally:
    tally = Tally()
    tally.skipped[Skip.ABOVE_HEADER] = len(_lines_above_header(file, dialect))
    deque(_data_rows(file, dialect, CurrentHeader(dialect.header, settings, tally), tally), maxlen=0)
    return tally


def _lines_above_header(file: InputFile, dialect: _Dialect) -> list[str]:
    """The start of each that holds something. Excel's `sep=;` is no content."""
    above = islice(file.lines(), max(0, dialect.header.number - 1))
    starts = ("too long" if line is None else line.lstrip()[:_SAMPLED_CHARACTERS] for _, line in above)
    return [line for line in starts if line.strip(f'{dialect.delimiter}"\r\n ') and not re.match(r"sep=.\s*$", line)]


def _cell_count_problem(cells: list[str], header: Header) -> str | None:
    """Empty cells at the end may be left out, or added."""
    width = len(header.columns)
    if len(cells) > width and any(cell.strip() for cell in cells[width:]):
        return f"has {len(cells)} cells where the header has {width}; a cell may lack its quotes"
    return f"has only {len(cells)} of the header's {width} cells" if len(cells) <= (header.text_index or 0) else None


def open_delimited(file: InputFile, settings: InputSettings) -> Table:
    dialect = _find_dialect(file, settings)
    if not dialect:
        if file.head().strip(f'{_DELIMITERS} \r\n"\x1a'):
            raise InputError(f"{file.name} has no readable header; check its quotes, --encoding and --header-row.")
        return Table(lambda: iter(()), "csv", ())
    header = dialect.header
    delimiter = "\t" if len(header.columns) == 1 and file.suffix == ".tsv" else dialect.delimiter
    tally = cache(lambda: _count(file, dialect, settings))
    return Table(
        lambda: _rows(file, dialect, settings),
        "tsv" if delimiter == "\t" and file.suffix != ".csv" else "csv",
        header.columns,
        delimiter=delimiter,
        byte_order_mark=file.encoding != "utf-8",
        header_is_sure=header.has_text or settings.header_row is not None,
        count_skipped=lambda: tally().skipped,
        count_doubts=lambda: tally().doubts,
    )


def is_delimited(file: InputFile, settings: InputSettings) -> bool:
    """Excel saves "Unicode text" as a table in a .txt file."""
    if settings.delimiter or settings.header_row is not None:
        return True
    dialect = _find_dialect(file, settings)
    if not dialect or not dialect.header.has_text:
        return False
    columns = dialect.header.columns
    # "Text, call or write" starts like a header, so a file that may be prose has to show more.
    is_surely_a_table = (
        file.suffix != ".txt"
        or (dialect.delimiter == "\t" and dialect.header.number == 1)
        or settings.text_column
        or (names.matches(columns, "id") and not _has_prose_above(file, dialect))
    )
    return len(columns) > 1 and bool(is_surely_a_table)


def _has_prose_above(file: InputFile, dialect: _Dialect) -> bool:
    """One short line is a title. So are lines that a spreadsheet padded, but a letter's may end in one comma too."""
    lines = [line.rstrip("\r\n") for line in _lines_above_header(file, dialect)]
    padding = dialect.delimiter * (len(dialect.header.columns) - 1)
    if padding != "," and all(line.endswith(padding) for line in lines):
        return False
    return len(lines) > 1 or any(len(line) > _TITLE_CHARACTERS for line in lines)


def holds_a_table(file: InputFile, settings: InputSettings) -> bool:
    """Whether a .txt file has a header with an id and a text, whatever is above it."""
    try:
        dialect = _find_dialect(file, settings) if file.suffix == ".txt" else None
    except InputError:  # whoever reads the file will say what is wrong with it
        return False
    return dialect is not None and dialect.header.has_text and dialect.header.id_index is not None
