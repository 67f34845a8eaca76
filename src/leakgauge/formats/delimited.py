"""CSV and TSV. The delimiter and the header are found by looking for the text column."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from leakgauge.errors import InputError
from leakgauge.formats import encodings, names
from leakgauge.formats.files import InputFile
from leakgauge.formats.header import Header, RowChecker, Shape, find_header, rows_to_search, shape_of
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import Format, Layout, Row, Table
from leakgauge.formats.values import cell_text, escape_formula, escape_unless_number
from leakgauge.model import limits

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\udfff"
"""For a file of one column. No decoded text holds this character."""
_HEADER_CHARACTERS = 2**17
_TITLE_CHARACTERS = 80
_FRAGMENT = "seems to continue the text of the line before; if it does not, put quotes around its first cell"
_LINE_BREAK = re.compile(r"\r\n?|\n")


class _Dialect(NamedTuple):
    delimiter: str
    header: Header
    spaced: bool
    """Header and rows have a space after the delimiter. Otherwise one is the text's own, and offsets count it."""


class SplitRow(NamedTuple):
    number: int
    """Of its first line."""
    cells: list[str]
    lines: list[str]


def split_rows(file: InputFile, delimiter: str, *, spaced: bool = False, start: int = 1) -> Iterator[SplitRow]:
    """From the line `start` on. Past a bad quote nobody can tell where rows begin, so it stops the whole file."""
    number, size, lines = start, 0, list[str]()

    def feed() -> Iterator[str]:
        nonlocal size
        for _, line in islice(file.lines(), start - 1, None):
            size += len(line or "") + 10  # an empty line takes memory too
            if line is None or size > limits.ROW_CHARACTERS:
                raise csv.Error
            lines.append(line)
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    try:
        for cells in csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=spaced):
            yield SplitRow(number, cells, lines)
            number, size, lines = number + len(lines), 0, []
    except csv.Error:
        raise InputError(
            f"{file.name}: the row at line {number} has a quote that is not closed or not doubled inside its cell, "
            f"or {limits.too_long(limits.ROW_CHARACTERS)}."
        ) from None


def _find_dialect(file: InputFile, settings: InputSettings) -> _Dialect | None:
    first_lines = islice(file.lines(), rows_to_search(settings) + 10)
    lines = [(line or "")[:_HEADER_CHARACTERS] for _, line in first_lines]
    found = []
    for delimiter in settings.delimiter or _DELIMITERS:
        grid = list(_split_leniently(lines, delimiter))
        if header := find_header(grid, settings):
            width = len(header.columns)
            starts = (lines[number - 1] for number, cells in grid if number >= header.number and any(cells[1:]))
            after = [line.partition(delimiter)[2][:1] for line in starts]
            spaced = after[:1] == [" "] and set(after) <= {" ", '"'}
            full_rows = sum(len(cells) == width for _, cells in grid) if width > 1 else 0
            found.append(((header.has_text, full_rows, width), _Dialect(delimiter, header, spaced)))
    return max(found, key=lambda one: one[0])[1] if found else None


def _split_leniently(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Only for trying a delimiter, by which the quotes of a sound file may be stray."""
    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, lines))))
    reader, number = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " "), 1
    for cells in reader:
        if not _unreadable(cells):
            yield number, cells
        number = reader.line_num + 1


def _rows(file: InputFile, dialect: _Dialect) -> Iterator[Row]:
    header, checker = dialect.header, RowChecker(dialect.header, file.name)
    delimiter = dialect.delimiter if len(header.columns) > 1 else _NO_DELIMITER
    rows = split_rows(file, delimiter, spaced=dialect.spaced, start=header.number or 1)
    fragments = _Fragments(checker)
    for row in islice(rows, 1 if header.number else 0, None):
        place, cells = f"Line {row.number}", row.cells
        if header.is_empty_row(cells):
            continue
        if len(row.lines) > 1 and header.has_text and _has_swallowed_rows(row, dialect):
            raise InputError(
                f"{file.name}: the row at line {row.number} has a stray quote, which takes the lines below it "
                "into one cell, or a line break in its id."
            )
        problem = _unreadable(cells) or checker.problem(place, cells) or _cell_count_problem(cells, header)
        problem = fragments.problem(row, problem)
        yield Row(place, problem=problem) if problem else header.row(place, cells)


def _unreadable(cells: list[str]) -> str | None:
    if len(cells) > limits.ROW_CELLS:
        return f"has more than the limit of {limits.ROW_CELLS:,} cells"
    return encodings.UNDECODABLE if encodings.is_damaged("".join(cells)) else None


def _cell_count_problem(cells: list[str], header: Header) -> str | None:
    """Empty cells at the end may be left out, or added."""
    width = len(header.columns)
    if any(cell.strip() for cell in cells[width:]):
        return f"has {len(cells)} cells where the header has {width}; a cell may lack its quotes"
    return f"has only {len(cells)} of the header's {width} cells" if len(cells) <= (header.text_index or 0) else None


class _Fragments:
    """Finds lines that continue a text after a line break without quotes. Their first words would be published raw."""

    def __init__(self, checker: RowChecker) -> None:
        self._checker = checker
        self._rows_are_like_prose: bool | None = None
        self._follows_broken_row = False

    def problem(self, row: SplitRow, other_problem: str | None) -> str | None:
        if self._rows_are_like_prose is None:
            self._rows_are_like_prose = _is_prose(row.cells)
        is_short = len(row.cells) < len(self._checker.header.columns)
        is_fragment = not other_problem and self._is_fragment(row, near_broken_row=self._follows_broken_row or is_short)
        self._follows_broken_row = is_short or is_fragment or bool(other_problem)
        return _FRAGMENT if is_fragment else other_problem

    def _is_fragment(self, row: SplitRow, *, near_broken_row: bool) -> bool:
        """Where the text is the first column, a fragment lands in it, and is anonymized."""
        header, shape, usual = self._checker.header, shape_of(row.cells[0]), self._checker.shapes.get(0)
        if not header.text_index or shape in (usual, Shape.EMPTY, Shape.CODE) or row.lines[0].startswith('"'):
            return False
        is_prose = _is_prose(row.cells) and not self._rows_are_like_prose
        if header.id_index == 0 and usual is Shape.CODE:
            return shape is Shape.PHRASE or is_prose
        return shape is Shape.PHRASE and (near_broken_row or is_prose)


def _has_swallowed_rows(row: SplitRow, dialect: _Dialect) -> bool:
    """Two stray quotes make valid CSV. But outside a text column, the rows between them would be published or lost."""
    header = dialect.header
    broken = {index for index, cell in enumerate(row.cells) if _LINE_BREAK.search(cell.strip())}
    if broken & header.text_indexes:  # a column that is left out most likely holds another tool's copy of the text
        broken &= {header.id_index, *header.kept_indexes}
    broken = {index for index in broken - header.text_indexes if not _is_json(row.cells[index])}
    if header.id_index in broken:
        return True
    owners = (index for index, cell in enumerate(row.cells) for _ in _LINE_BREAK.finditer(cell))
    inside = (line for owner, line in zip(owners, row.lines[1:], strict=False) if owner in broken)
    return any(_is_like_a_row(line.split(dialect.delimiter), row, dialect) for line in inside)


def _is_like_a_row(cells: list[str], row: SplitRow, dialect: _Dialect) -> bool:
    """Judged by the id, or else by the first cell that is no text."""
    header = dialect.header
    key = min({*range(len(row.cells))} - header.text_indexes) if header.id_index is None else header.id_index
    if key >= min(len(cells), len(row.cells)) or (_is_prose(cells) and not dialect.spaced):
        return False
    shape = shape_of(cells[key])
    reaches_text = shape is Shape.CODE and len(cells) > (header.text_index or 1)
    is_alike = shape is shape_of(_LINE_BREAK.split(row.cells[key], maxsplit=1)[0])
    return is_alike and (reaches_text or len(cells) == len(header.columns))


def _is_prose(cells: list[str]) -> bool:
    """In a sentence, a space follows each comma."""
    return any(cells[1:]) and all(cell[:1] in ("", " ") for cell in cells[1:])


def _is_json(cell: str) -> bool:
    cell = cell.strip()
    return cell[0] + cell[-1] in ("{}", "[]")


def _lines_above_header(file: InputFile, dialect: _Dialect) -> list[str]:
    """The start of each that holds something. Excel's `sep=;` is no content."""
    above = islice(file.lines(), max(0, dialect.header.number - 1))
    starts = ("too long" if line is None else line.lstrip()[:200] for _, line in above)
    return [line for line in starts if line.strip(f'{dialect.delimiter}"\r\n ') and not re.match(r"sep=.\s*$", line)]


def _open(file: InputFile, settings: InputSettings) -> Table:
    dialect = _find_dialect(file, settings)
    if not dialect:
        if file.head().strip(f'{_DELIMITERS} \r\n"\x1a'):
            raise InputError(f"{file.name} has no readable header; check its quotes, --encoding and --header-row.")
        return Table(lambda: iter(()), "csv", ())

    header = dialect.header
    delimiter = "\t" if len(header.columns) == 1 and file.suffix == ".tsv" else dialect.delimiter
    return Table(
        lambda: _rows(file, dialect),
        "tsv" if delimiter == "\t" and file.suffix != ".csv" else "csv",
        header.columns,
        delimiter=delimiter,
        byte_order_mark=file.encoding != "utf-8",
        header_is_sure=header.has_text or settings.header_row is not None,
        count_skipped=lambda: Counter({Skip.ABOVE_HEADER: len(_lines_above_header(file, dialect))}),
        may_be_malformed=True,
        warnings=file.encoding_warnings,
    )


def _recognizes(file: InputFile, settings: InputSettings) -> bool:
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


def _write(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    """No cell can run as a formula."""
    is_text = [column in layout.text_columns for column in layout.columns]
    with encodings.as_text_stream(stream, "utf-8-sig" if layout.byte_order_mark else "utf-8") as file:
        writer = csv.writer(file, delimiter=layout.delimiter)
        for row in chain([layout.columns], rows):
            writer.writerow(
                cell if layout.is_restored else escape_formula(cell) if free_text else escape_unless_number(cell)
                for cell, free_text in zip(map(cell_text, row), is_text, strict=True)
            )


CSV = Format("csv", (".csv",), _open, _recognizes, _write)
TSV = Format("tsv", (".tsv", ".tab"), _open, write=_write)
