"""Excel workbooks: one sheet is read as it is shown, and every string is written as text, never as a formula."""

import datetime
import re
import warnings
import zipfile
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice, zip_longest
from typing import IO, Any

from leakgauge.errors import InputError, LeakgaugeError
from leakgauge.formats import names
from leakgauge.formats.files import InputFile
from leakgauge.formats.header import Header, RowChecker, count_filled, find_header, rows_to_search
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import Format, Layout, Row, Table
from leakgauge.formats.values import cell_text
from leakgauge.model import limits

_ZIP = b"PK\x03\x04"
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_LAST_ROW = 1_048_576
SHEET_ROWS = _LAST_ROW - 1
"""Below the header."""
_CELL_UNITS = 32_767
_ESCAPE_UNITS = len("_x0000_")
_EXACT_INTEGERS = 10**15
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


@contextmanager
def _workbook(file: InputFile, *, results: bool = False) -> Iterator[Any]:
    import openpyxl

    if file.head_bytes(4) == _OLD_OR_ENCRYPTED:
        raise InputError(f"{file.name} is an old .xls file or has a password; save it as .xlsx without one.")
    with file.open_seekable() as stream:
        try:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
            limits.check_unpacked(file.name, file.path.stat().st_size, unpacked)
            with warnings.catch_warnings(action="ignore"):
                workbook = openpyxl.load_workbook(stream, read_only=True, data_only=results, keep_links=False)
            with closing(workbook):
                yield workbook
        except LeakgaugeError:
            raise
        except Exception:  # on a damaged file openpyxl raises nearly every kind, and quotes the content
            raise InputError(f"{file.name} is not an xlsx workbook, or is damaged.") from None


def _cells(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some writers state a smaller size than they fill
    rows = sheet.iter_rows()
    for number in range(1, _LAST_ROW + 1):
        with warnings.catch_warnings(action="ignore"):  # a warning about a cell quotes it
            cells = next(rows, None)
        if cells is None:
            return
        yield number, cells
    if next(rows, None) is not None:
        raise ValueError("more rows than a sheet can have")


def _formula_results(file: InputFile, title: str) -> Iterator[tuple[int, Any]]:
    with _workbook(file, results=True) as workbook:
        yield from _cells(workbook[title])


def _grid(file: InputFile, sheet: Any) -> Iterator[tuple[int, list[object]]]:
    """A formula reads as its saved result. Without one it is most likely a text that began with =, and stays."""
    results = _formula_results(file, sheet.title)  # opened only if there is a formula
    for number, cells in _cells(sheet):
        if any(cell.data_type == "f" for cell in cells):
            saved = next(row for place, row in results if place == number)
            cells = [
                cell if result.value is None and result.data_type == "n" else result
                for cell, result in zip(cells, saved, strict=True)
            ]
        yield number, [_displayed_value(cell) for cell in cells]


def _displayed_value(cell: Any) -> object:
    value = getattr(cell.value, "text", cell.value)  # an array formula is an object
    if isinstance(value, str):
        return re.sub(r"_x(00[01][0-9A-F]|FFF[EF])_", lambda escape: chr(int(escape[1], 16)), value)
    if type(value) is int and value >= 0 and re.fullmatch(r"00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date()
    return value


def _sheets(workbook: Any, file: InputFile, wanted: str | None) -> list[Any]:
    sheets = list(workbook.worksheets)
    if wanted is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if titles := names.matches([sheet.title for sheet in sheets], wanted):
        return [workbook[titles[0]]]
    if wanted in map(str, range(1, len(sheets) + 1)):
        return [sheets[int(wanted) - 1]]
    raise InputError(f"{file.name} has no such sheet; give --sheet a name, or a number from 1 to {len(sheets)}.")


def _rows(file: InputFile, title: str, header: Header, skipped: Counter[Skip]) -> Iterator[Row]:
    checker, width = RowChecker(header, file.name), len(header.columns)
    with _workbook(file) as workbook:
        for number, cells in _grid(file, workbook[title]):
            if number <= header.number or not count_filled(cells):
                skipped[Skip.ABOVE_HEADER] += number < header.number and count_filled(cells) > 0
                continue
            place = f"Row {number} of the sheet"
            skipped[Skip.OUTSIDE_HEADER] += count_filled(cells[width:])
            if problem := checker.problem(place, cells):
                yield Row(place, problem=problem)
            elif count_filled(cells[:width]):
                yield header.row(place, cells + [None] * (width - len(cells)))


def _count_skipped(file: InputFile, title: str, header: Header) -> Counter[Skip]:
    with _workbook(file) as workbook:
        others = (sheet for sheet in workbook.worksheets if sheet.title != title)
        filled = sum(any(cell.value is not None for _, row in _cells(sheet) for cell in row) for sheet in others)
    skipped = Counter({Skip.OTHER_SHEET: filled})
    deque(_rows(file, title, header, skipped), maxlen=0)
    return skipped


def _open(file: InputFile, settings: InputSettings) -> Table:
    with _workbook(file) as workbook:
        found = [
            (workbook.worksheets.index(sheet) + 1, sheet.title, header)
            for sheet in _sheets(workbook, file, settings.sheet)
            if (header := find_header(list(islice(_grid(file, sheet), rows_to_search(settings))), settings))
        ]
    if not found:
        return Table(lambda: iter(()), "xlsx", ())
    with_text = [one for one in found if one[2].has_text]
    if len(with_text) > 1:
        numbers = ", ".join(str(number) for number, _, _ in with_text)
        raise InputError(f"{file.name} has the text column on several sheets ({numbers}); choose one with --sheet.")
    _, title, header = (with_text or found)[0]
    return Table(
        lambda: _rows(file, title, header, Counter()),
        "xlsx",
        header.columns,
        header_is_sure=header.has_text or settings.header_row is not None,
        count_skipped=lambda: _count_skipped(file, title, header),
    )


def _recognizes(file: InputFile, settings: InputSettings) -> bool:
    return file.head_bytes(4) in (_ZIP, _OLD_OR_ENCRYPTED)


def _write(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    from leakgauge.formats.xlsx_workbook import StreamedWorkbook

    with StreamedWorkbook() as workbook:
        sheet = _new_sheet(workbook, layout)
        for index, line in enumerate(line for row in rows for line in _sheet_rows(layout, row)):
            if index and index % SHEET_ROWS == 0:
                sheet = _new_sheet(workbook, layout)
            sheet.append([_cell(sheet, value) for value in line])
        workbook.save(stream)


def _new_sheet(workbook: Any, layout: Layout) -> Any:
    sheet = workbook.create_sheet()
    sheet.append([_cell(sheet, name) for name in layout.columns])
    return sheet


def _sheet_rows(layout: Layout, row: list[object]) -> Iterator[list[object]]:
    """Placeholders can make a text longer than a cell holds. It then goes on in the next rows, under the same id."""
    values = [
        _as_excel_value(value, column in layout.date_columns) for column, value in zip(layout.columns, row, strict=True)
    ]
    pieces = [list(_split_to_fit_cells(value)) if isinstance(value, str) else [value] for value in values[1:]]
    for rest in zip_longest(*pieces):
        yield [values[0], *rest]


def _as_excel_value(value: object, is_date: bool) -> object:
    if is_date and isinstance(value, str):
        with suppress(ValueError):
            moment = datetime.datetime.fromisoformat(value)
            if moment.tzinfo is None and value[4:5] == "-":
                return moment if "T" in value else moment.date()
    inexact = isinstance(value, int) and abs(value) >= _EXACT_INTEGERS
    return cell_text(value) if inexact or isinstance(value, list | dict) else value


def fills_a_cell(text: str) -> bool:
    """Whether more of the text may follow in the next row."""
    room = _CELL_UNITS - _ESCAPE_UNITS
    return len(text) * _ESCAPE_UNITS > room and sum(map(_stored_length, text)) > room


def _stored_length(character: str) -> int:
    return _ESCAPE_UNITS if _NEEDS_ESCAPE.match(character) else 1 + (character > "\uffff")


def _split_to_fit_cells(text: str) -> Iterator[str]:
    if len(text) * _ESCAPE_UNITS <= _CELL_UNITS:
        yield text
        return
    start = units = 0
    for index, character in enumerate(text):
        width = _stored_length(character)
        if units + width > _CELL_UNITS:
            yield text[start:index]
            start, units = index, 0
        units += width
    yield text[start:]


def _cell(sheet: Any, value: object) -> object:
    from openpyxl.cell import WriteOnlyCell

    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, _NEEDS_ESCAPE.sub(lambda control: f"_x{ord(control[0]):04X}_", value))
    cell.data_type = "s"
    if value.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # stays text when someone edits the cell
    return cell


XLSX = Format("xlsx", (".xlsx", ".xlsm"), _open, _recognizes, _write)
