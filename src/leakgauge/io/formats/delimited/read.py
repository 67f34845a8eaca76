"""Reads CSV and TSV, and finds the delimiter and the header by looking for the text column."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice

from leakgauge.config.input import InputSettings
from leakgauge.errors import InputError
from leakgauge.io import gold
from leakgauge.io.formats.delimited.cells import NO_DELIMITER, SplitRow, split_rows
from leakgauge.io.formats.delimited.fragments import FRAGMENT, FirstCells
from leakgauge.io.formats.header import Header, find_header, rows_to_search
from leakgauge.io.tables import names
from leakgauge.io.tables.table import Row, Table
from leakgauge.text.files import InputFile

_DELIMITERS = ",;\t|"
_HEADER_CHARACTERS = 2**17
_SAMPLED_ROWS = 20
_SAMPLED_CHARACTERS = 200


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


def _first_cells(file: InputFile, dialect: _Dialect, settings: InputSettings) -> FirstCells | None:
    """None where the text is the first column: a fragment then lands in the text, and is anonymized."""
    header = dialect.header
    if not header.text_index:
        return None
    filled = (row for row in _split_below_header(file, dialect) if row.problem or header.row("", row.cells))
    # The start of each cell is enough, and whole texts could be large.
    sample = [[cell[:_SAMPLED_CHARACTERS] for cell in row.cells] for row in islice(filled, _SAMPLED_ROWS)]
    id_names = [settings.id_column] if settings.id_column else gold.ID_COLUMNS
    return FirstCells(
        [[] if _cell_count_problem(cells, header) else cells for cells in sample],
        are_ids=any(names.matches(header.columns[:1], name) for name in id_names),
    )


def _rows(file: InputFile, dialect: _Dialect, settings: InputSettings) -> Iterator[Row]:
    header, first_cells = dialect.header, _first_cells(file, dialect, settings)
    follows_broken_row = False
    for number, cells, problem, quoted in _split_below_header(file, dialect):
        place = f"Line {number}"
        if problem:
            follows_broken_row = True
            yield Row(place, problem=problem)
        elif row := header.row(place, cells):
            is_short = len(cells) < len(header.columns)
            problem = _cell_count_problem(cells, header)
            if first_cells and not problem:
                if not quoted and first_cells.is_fragment(cells, near_broken_row=follows_broken_row or is_short):
                    problem = FRAGMENT
                else:
                    first_cells.learn(cells)
            follows_broken_row = is_short or bool(problem)
            yield Row(place, problem=problem) if problem else row


def _cell_count_problem(cells: list[str], header: Header) -> str | None:
    """Empty cells at the end may be left out, or added."""
    width = len(header.columns)
    if any(cell.strip() for cell in cells[width:]):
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
    return Table(
        lambda: _rows(file, dialect, settings),
        "tsv" if delimiter == "\t" and file.suffix != ".csv" else "csv",
        header.columns,
        delimiter=delimiter,
        byte_order_mark=file.encoding != "utf-8",
        header_is_sure=header.has_text or settings.header_row is not None,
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
        or names.matches(columns, "id")
    )
    return len(columns) > 1 and bool(is_surely_a_table)
