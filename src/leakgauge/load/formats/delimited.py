"""CSV and TSV, with the delimiter and the header found by looking for the text column."""

from collections.abc import Iterator
from itertools import dropwhile, islice

from leakgauge.config.input import InputSettings
from leakgauge.errors import InputError
from leakgauge.load.files import InputFile
from leakgauge.load.formats.cells import NO_DELIMITER, split_rows
from leakgauge.load.header import Header, find_header, rows_to_search
from leakgauge.load.table import Format, Row, Table

_DELIMITERS = ",;\t|"


def _find_dialect(file: InputFile, settings: InputSettings) -> tuple[str, Header] | None:
    found = []
    for delimiter in settings.delimiter or _DELIMITERS:
        lines = islice(file.lines(), rows_to_search(settings) + 10)
        grid = [(number, cells) for number, cells in split_rows(lines, delimiter) if not isinstance(cells, str)]
        if header := find_header(grid, settings):
            even = sum(len(cells) == len(header.columns) for _, cells in grid) if len(header.columns) > 1 else 0
            found.append(((header.has_text, even, len(header.columns)), delimiter, header))
    return max(found, key=lambda one: one[0])[1:] if found else None


def _rows(file: InputFile, delimiter: str, header: Header) -> Iterator[Row]:
    width = len(header.columns)
    lines = dropwhile(lambda line: line[0] < header.number, file.lines())
    for number, cells in islice(split_rows(lines, delimiter), 1 if header.number else 0, None):
        place = f"Line {number}"
        if isinstance(cells, str):
            yield Row(place, problem=cells)
        elif not (row := header.row(place, cells)):
            continue
        elif any(cell.strip() for cell in cells[width:]):
            yield Row(place, problem=f"has {len(cells)} cells where the header has {width}; a cell may lack its quotes")
        elif any(header.columns[len(cells) :]):
            # It may be the rest of a text with an unquoted line break, so none of it can pass as an id.
            yield Row(place, problem=f"has only {len(cells)} of the header's {width} cells")
        else:
            yield row


def _open(file: InputFile, settings: InputSettings) -> Table:
    dialect = _find_dialect(file, settings)
    if not dialect:
        if file.head().strip(f'{_DELIMITERS} \r\n"\x1a'):
            raise InputError(f"{file.name} has no readable header; check its quotes, --encoding and --header-row.")
        return Table(lambda: iter(()), "csv", ())
    delimiter, header = dialect
    one_column = len(header.columns) == 1
    if one_column and file.suffix == ".tsv":
        delimiter = "\t"
    return Table(
        lambda: _rows(file, NO_DELIMITER if one_column else delimiter, header),
        "tsv" if delimiter == "\t" and file.suffix != ".csv" else "csv",
        header.columns,
        delimiter=delimiter,
        byte_order_mark=file.encoding != "utf-8",
        header_is_sure=header.has_text or settings.header_row is not None,
    )


def _recognizes(file: InputFile, settings: InputSettings) -> bool:
    """Excel saves "Unicode text" as a table in a .txt file. Prose never starts with a row of column names."""
    if settings.delimiter or settings.header_row is not None:
        return True
    if file.root and not settings.text_column:
        return False
    dialect = _find_dialect(file, settings)
    return bool(dialect and dialect[1].has_text and len(dialect[1].columns) > 1 and dialect[1].number == 1)


CSV = Format("csv", (".csv",), _open, _recognizes)
TSV = Format("tsv", (".tsv", ".tab"), _open)
