"""Follows the header through a grid in which several tables were joined, each under a header of its own."""

import re
from collections.abc import Sequence

from leakgauge.config.input import InputSettings
from leakgauge.io.formats.header import Header, make_header, stripped
from leakgauge.io.tables import names

_NAME_CHARACTERS = 100
_OTHER_DELIMITERS = re.compile(r"[,;\t|]")


class CurrentHeader:
    """Read by the wrong header, a row would have its text published as an id or a kept cell."""

    def __init__(self, first: Header, settings: InputSettings) -> None:
        self.header = first
        self._settings = settings
        self._text_names = [] if first.text_index is None else [first.columns[first.text_index]]
        self._names = {names.fold(name) for name in first.columns if name}
        self._can_change = first.number > 0 and len(first.columns) > 1
        self._problem: str | None = None
        self._first_id: str | None = None
        self._data_like_names: set[tuple[int, str]] = set()
        """Cells of data that equal a column's name, as a channel called "text" does, each with its column."""

    def change_at(self, number: int, cells: Sequence[object]) -> bool:
        """Whether this row is a header. If so, it is the current one from now on."""
        if not self._can_change:
            return False
        row = [stripped(cell) for cell in cells]
        if self._is_header(row):
            self.header = make_header(number, row, self._text_names, self._settings)
            self._problem = self._header_problem()
            self._names.update(names.fold(name) for name in row if name)
            self._first_id = None
            return True
        parts = [part.strip(' "') for part in _OTHER_DELIMITERS.split(row[0][:10_000])] if len(row) == 1 else []
        if self._known_names(parts) and self._is_header(parts):
            self._problem = "is below a header with another delimiter; save each table as a file of its own"
            return True
        self._data_like_names.update(self._known_names(row))
        return False

    def problem(self, cells: Sequence[object]) -> str | None:
        """Why a row cannot be read by the current header."""
        index = self.header.id_index
        if self._problem or index is None or index >= len(cells) or not self._can_change:
            return self._problem
        row = [stripped(cell) for cell in cells]
        self._first_id = self._first_id or row[index]
        is_text = len(row[index].split(maxsplit=2)) > 2 or "@" in row[index]
        if is_text and not self._is_like_first_id(row[index]) and any(map(self._is_like_first_id, row)):
            return "has text where its id should be, and an id in another column"
        return None

    def _is_like_first_id(self, cell: str) -> bool:
        return self._ids_are_numbered() and _digits_masked(cell) == _digits_masked(self._first_id or "")

    def _ids_are_numbered(self) -> bool:
        return _has_digit(self._first_id or "") and " " not in (self._first_id or "")

    def _header_problem(self) -> str | None:
        header = self.header
        if not header.has_text and self._text_names:
            return "is below a header that lacks the text column"
        used = {*header.text_indexes, *header.kept_indexes, header.id_index}
        if any(header.columns.count(header.columns[index]) > 1 for index in used if index is not None):
            return "is below a header that names a column twice"
        return None

    def _known_names(self, row: Sequence[str]) -> set[tuple[int, str]]:
        short = ((index, names.fold(cell)) for index, cell in enumerate(row) if 0 < len(cell) <= _NAME_CHARACTERS)
        return {(index, name) for index, name in short if name in self._names}

    def _is_header(self, row: Sequence[str]) -> bool:
        filled = [cell for cell in row if cell]
        new = [cell for cell in filled if names.fold(cell) not in self._names]
        if not filled or any(len(cell) > _NAME_CHARACTERS or cell[0].isdigit() or "@" in cell for cell in new):
            return False
        known = self._known_names(row)
        if not new and len({name for _, name in known}) > 1:
            return True
        if len(filled) == 1:  # among empty cells, it is a row with one value
            return len(row) == 1 and bool(names.matches(self._text_names, row[0]))
        evidence = len({name for _, name in known - self._data_like_names})
        if known and not evidence:
            return False
        index = self.header.id_index
        id_cell = row[index] if index is not None and index < len(row) else ""
        if self._ids_are_numbered() and _has_digit(id_cell):
            return False
        lacks_an_id = self._ids_are_numbered() and bool(id_cell)
        all_usual = all(map(names.is_usual_column_name, new))
        return (evidence > 1 and evidence >= len(new)) or sum((evidence > 0, lacks_an_id, all_usual)) > 1


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _digits_masked(cell: str) -> str:
    return re.sub(r"\d+", "9", cell[:_NAME_CHARACTERS])
