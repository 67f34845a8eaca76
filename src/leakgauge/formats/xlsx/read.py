"""Reads one sheet of a workbook, with cells as the sheet shows them."""

import datetime
import re
import warnings
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from itertools import islice
from typing import Any

from leakgauge.errors import InputError, LeakgaugeError
from leakgauge.formats import names
from leakgauge.formats.files import InputFile
from leakgauge.formats.header import Header, count_filled, find_header, rows_to_search
from leakgauge.formats.later_headers import CurrentHeader
from leakgauge.formats.lookahead import Lookahead
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import Row, Table, Tally
from leakgauge.model import limits

_ZIP = b"PK\x03\x04"
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_LAST_ROW = 1_048_576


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


def _rows(file: InputFile, title: str, header: Header, settings: InputSettings, tally: Tally) -> Iterator[Row]:
    current, skipped = CurrentHeader(header, settings, tally), tally.skipped
    with _workbook(file) as workbook:
        grid = Lookahead(_grid(file, workbook[title]))
        for number, cells in grid:
            if number <= header.number or not count_filled(cells):
                skipped[Skip.ABOVE_HEADER] += number < header.number and count_filled(cells) > 0
                continue
            if current.change_at(number, cells, lambda: [row for _, row in grid.peek()]):
                continue
            place, width = f"Row {number} of the sheet", len(current.header.columns)
            skipped[Skip.OUTSIDE_HEADER] += count_filled(cells[width:])
            if problem := current.problem(cells):
                yield Row(place, problem=problem)
            elif count_filled(cells[:width]):
                yield current.header.row(place, cells + [None] * (width - len(cells)))


def _count(file: InputFile, title: str, header: Header, settings: InputSettings) -> Tally:
    with _workbook(file) as workbook:
        others = (sheet for sheet in workbook.worksheets if sheet.title != title)
        filled = sum(any(cell.value is not None for _, row in _cells(sheet) for cell in row) for sheet in others)
    tally = Tally()
    tally.skipped[Skip.OTHER_SHEET] = filled
    deque(_rows(file, title, header, settings, tally), maxlen=0)
    return tally


def open_xlsx(file: InputFile, settings: InputSettings) -> Table:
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
    sure = header.has_text or settings.header_row is not None
    tally = cache(lambda: _count(file, title, header, settings))
    return Table(
        lambda: _rows(file, title, header, settings, Tally()),
        "xlsx",
        header.columns,
        header_is_sure=sure,
        count_skipped=lambda: tally().skipped,
        count_doubts=lambda: tally().doubts,
    )


def is_xlsx(file: InputFile, settings: InputSettings) -> bool:
    return file.head_bytes(4) in (_ZIP, _OLD_OR_ENCRYPTED)
