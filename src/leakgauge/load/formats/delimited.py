"""CSV and TSV, with the delimiter and the header found by looking for the text column."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice

from leakgauge.config.input import InputSettings
from leakgauge.errors import InputError
from leakgauge.load import names
from leakgauge.load.files import InputFile
from leakgauge.load.formats.cells import NO_DELIMITER, split_rows
from leakgauge.load.header import Header, find_header, rows_to_search
from leakgauge.load.table import Format, Row, Table

_DELIMITERS = ",;\t|"
_HEADER_CHARACTERS = 2**17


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
        grid = [(number, cells) for number, cells in rows if not isinstance(cells, str)]
        if header := find_header(grid, settings):
            width = len(header.columns)
            starts = (
                lines[number - 1][1] or "" for number, cells in grid if number >= header.number and any(cells[1:])
            )
            after = [line.partition(delimiter)[2][:1] for line in starts]
            spaced = after[:1] == [" "] and set(after) <= {" ", '"'}
            even = sum(len(cells) == width for _, cells in grid) if width > 1 else 0
            found.append(((header.has_text, even, width), _Dialect(delimiter, header, spaced)))
    return max(found, key=lambda one: one[0])[1] if found else None


def _rows(file: InputFile, dialect: _Dialect) -> Iterator[Row]:
    header = dialect.header
    delimiter = dialect.delimiter if len(header.columns) > 1 else NO_DELIMITER
    lines = dropwhile(lambda line: line[0] < header.number, file.lines())
    wary = ids_have_spaces = False
    for number, cells in islice(split_rows(lines, delimiter, spaced=dialect.spaced), 1 if header.number else 0, None):
        place = f"Line {number}"
        if isinstance(cells, str):
            wary = True
            yield Row(place, problem=cells)
        elif row := header.row(place, cells):
            is_short = len(cells) < len(header.columns)
            starts_with_words = bool(header.text_index) and " " in cells[0].strip()
            problem = _miscount(cells, header)
            if not problem and (wary or is_short) and starts_with_words and not ids_have_spaces:
                # Taken as a row, the start of this line would pass into the output as an id.
                problem = "seems to continue the text of the line before; a cell with a line break needs quotes"
            wary = is_short or bool(problem)
            ids_have_spaces |= starts_with_words and not problem
            yield Row(place, problem=problem) if problem else row


def _miscount(cells: list[str], header: Header) -> str | None:
    """Empty cells at the end may be left out, or added."""
    width = len(header.columns)
    if any(cell.strip() for cell in cells[width:]):
        return f"has {len(cells)} cells where the header has {width}; a cell may lack its quotes"
    return f"has only {len(cells)} of the header's {width} cells" if len(cells) <= (header.text_index or 0) else None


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
    is_plain = (
        file.suffix != ".txt"
        or (dialect.delimiter == "\t" and dialect.header.number == 1)
        or settings.text_column
        or names.matches(columns, "id")
    )
    return len(columns) > 1 and bool(is_plain)


CSV = Format("csv", (".csv",), _open, _recognizes)
TSV = Format("tsv", (".tsv", ".tab"), _open)
