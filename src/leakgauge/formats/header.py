"""Finds the row of column names in a grid of cells, below any title, and checks that the rows below belong to it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from leakgauge.errors import InputError
from leakgauge.formats import gold, names
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import Row
from leakgauge.model.paths import fold_name

_SEARCHED_ROWS = 50
_NAME_CHARACTERS = 100
_MANY_WORDS = 50
_NAME = re.compile(r"[^\W\d][\w./-]{0,40}(?: [\w./()-]{1,20}){0,2}")
_DIGIT = re.compile(r"\d")
_SEPARATE = "save each table as a file of its own"

_Grid = Sequence[tuple[int, Sequence[object]]]


@dataclass(frozen=True)
class Header:
    number: int
    """The line or row that it starts on; 0 when the file has none."""
    columns: tuple[str, ...]
    text_index: int | None
    """Of the first text column."""
    id_index: int | None
    text_indexes: frozenset[int]
    kept_indexes: frozenset[int]

    @property
    def has_text(self) -> bool:
        return self.text_index is not None

    def is_empty_row(self, cells: Sequence[object]) -> bool:
        """In a file of one column, a quoted empty cell is a record."""
        return not any(map(_stripped, cells)) and not (len(self.columns) == 1 and list(cells) == [""])

    def row(self, place: str, cells: Sequence[object]) -> Row:
        return Row(place, dict(zip(self.columns, cells, strict=False)))


def _make_header(number: int, cells: Sequence[object], text_names: Sequence[str], settings: InputSettings) -> Header:
    columns = tuple(map(_stripped, cells))

    def indexes(wanted: Sequence[str]) -> list[int]:
        return [columns.index(found) for name in wanted for found in names.matches(columns, name)]

    text_indexes = indexes(settings.text_column or text_names)[: len(settings.text_column) or 1]
    id_indexes = indexes([settings.id_column] if settings.id_column else gold.ID_COLUMNS)
    return Header(
        number,
        columns,
        text_index=next(iter(indexes(text_names)), None),
        id_index=next(iter(id_indexes), None),
        text_indexes=frozenset(text_indexes),
        kept_indexes=frozenset(indexes(settings.keep)),
    )


def rows_to_search(settings: InputSettings) -> int:
    return max(_SEARCHED_ROWS, settings.header_row or 0)


def find_header(grid: _Grid, settings: InputSettings) -> Header | None:
    """The first row that names the text column, else the best guess. None for an empty grid."""
    rows = [(number, tuple(map(_stripped, cells))) for number, cells in grid if count_filled(cells)]
    if not rows:
        return None
    wanted = settings.text_column[:1] or (*gold.TEXT_COLUMNS, *settings.column_labels, *settings.quasi_identifier)

    def header(number: int, columns: tuple[str, ...]) -> Header:
        return _make_header(number, columns, wanted, settings)

    if settings.header_row == 0:
        width = max(len(cells) for _, cells in rows)
        return header(0, tuple(str(place) for place in range(1, width + 1)))
    if settings.header_row:
        return header(settings.header_row, dict(rows).get(settings.header_row, ()))
    candidates = [found for row in _possible_headers(grid, settings) if (found := header(*row)).has_text]
    if candidates:  # a title may be the column's own name, alone on its line
        return next((found for found in candidates if count_filled(found.columns) > 1), candidates[0])
    return replace(header(*max(rows[:5], key=lambda row: count_filled(row[1]))), text_index=None)


def _possible_headers(grid: _Grid, settings: InputSettings) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Rules out data rows, where a cell may read "text" too. Above a header are only narrower rows, or a gap."""
    widest_above = 0
    for number, cells in grid:
        columns, width = tuple(map(_stripped, cells)), count_filled(cells)
        if widest_above < max(2, width) or names.matches(columns, settings.id_column or "id"):
            yield number, columns
        widest_above = max(widest_above, width) if width else 0


def _stripped(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def count_filled(cells: Sequence[object]) -> int:
    return sum(bool(_stripped(cell)) for cell in cells)


class Shape(Enum):
    EMPTY = auto()
    CODE = auto()
    """One word with a digit in it."""
    WORD = auto()
    PHRASE = auto()


def shape_of(cell: object) -> Shape:
    words = _stripped(cell).split(maxsplit=1)
    if len(words) != 1:
        return Shape.PHRASE if words else Shape.EMPTY
    return Shape.CODE if _DIGIT.search(words[0]) else Shape.WORD


class _UnknownHeader:
    """A row of short words may be an odd record. It is a header if, below it, the text moves to a published column."""

    def __init__(self, header: Header) -> None:
        self._header = header
        published = {index for index in (header.id_index, *header.kept_indexes) if index is not None}
        self._most_words = dict.fromkeys(published - header.text_indexes, 0)
        self._numbered: set[int] | None = None
        """The columns that have had a digit in every cell, as ids and dates do."""
        self._place: str | None = None
        """Of the last row that may be a header."""
        self._is_likely = False
        """It has a word in a numbered column."""

    def shown_by(self, place: str, cells: Sequence[object]) -> str | None:
        """Takes the rows in their order. The place of the header that this one gives away."""
        if not self._most_words:
            return None
        row = list(map(_stripped, cells))
        words = Counter({index: len(cell.split(maxsplit=_MANY_WORDS)) for index, cell in enumerate(row)})
        if self._place and self._has_moved_text(words):
            return self._place
        numbered = {index for index, cell in enumerate(row) if words[index] < _MANY_WORDS and _DIGIT.search(cell)}
        numbered -= self._header.text_indexes
        may_be_names = len(set(row)) > 1 and all(map(_NAME.fullmatch, row))
        if may_be_names and self._numbered is not None and not self._is_likely:
            self._place, self._is_likely = place, bool(self._numbered - numbered)
            if (index := self._header.id_index) in self._most_words:  # ids may go on as "Ticket two" does
                self._most_words[index] = max(self._most_words[index], words[index])
        self._numbered = numbered if self._numbered is None else self._numbered & numbered
        if not self._is_likely:
            self._most_words = {index: max(most, words[index]) for index, most in self._most_words.items()}
        return None

    def _has_moved_text(self, words: Counter[int]) -> bool:
        """A published cell is longer than the text, and than its column's have been."""
        text_words = words[self._header.text_index or 0]
        return any(
            words[index] > max(text_words, most if self._is_likely else 2 * most + 2)
            for index, most in self._most_words.items()
            if most
        )


class RowChecker:
    """Where tables were joined, a row that is read by the wrong header has its text published as an id or kept cell."""

    def __init__(self, header: Header, file: str) -> None:
        self.header = header
        self.shapes: dict[int, Shape] = {}
        """Of each column's first filled cell."""
        self._file = file
        self._names = [fold_name(name) for name in header.columns]
        self._may_be_joined = header.number > 0 and header.has_text and len(header.columns) > 1
        self._may_be_below_header = False
        self._unknown_header = _UnknownHeader(header)

    def problem(self, place: str, cells: Sequence[object]) -> str | None:
        """Takes the rows in their order. Raises InputError at a second header."""
        if self._may_be_joined and self._is_header(cells):
            raise self._second_header(place)
        if self._may_be_joined and (above := self._unknown_header.shown_by(place, cells)):
            raise self._second_header(above)
        if self._may_be_joined and self._has_id_elsewhere(cells):
            return f"has text where its id should be, and an id in another column; if tables were joined, {_SEPARATE}"
        for index, cell in enumerate(cells[: len(self._names)]):
            if index not in self.shapes and _stripped(cell):
                self.shapes[index] = shape_of(cell)
        return None

    def _second_header(self, place: str) -> InputError:
        return InputError(f"{self._file}: {place.lower()} is a second header; {_SEPARATE}.")

    def _is_header(self, cells: Sequence[object]) -> bool:
        row = list(map(_stripped, cells))
        if len(row) == 1:  # it may have another delimiter
            row = [part.strip(' "') for part in re.split(r"[,;\t|]", row[0][:10_000])]
        if any(_is_data(cell) and cell not in self.header.columns for cell in row):
            return False
        filled = {fold_name(cell): cell for cell in row if cell}
        known = filled.keys() & self._names
        are_all_names = len(filled) > 1 and all(
            name in known or names.is_usual_column_name(cell) for name, cell in filled.items()
        )
        id_index, text_index = self.header.id_index, self.header.text_index or 0
        if id_index is None:  # a channel may be called "text"
            return are_all_names and bool(known - {self._names[text_index]})
        if {self._names[id_index], self._names[text_index]} <= known:
            return True
        if not any(row[id_index : id_index + 1]):
            return False
        in_place = {fold_name(row[index]) for index in (id_index, text_index) if index < len(row)}
        if self.shapes.get(id_index) is Shape.CODE:  # and this id is none
            return shape_of(row[id_index]) is not Shape.CODE and (are_all_names or bool(known & in_place))
        return are_all_names and bool(known & in_place)

    def _has_id_elsewhere(self, cells: Sequence[object]) -> bool:
        """As under a header of unknown names. An odd id of one word, such as "Total", is no sign by itself."""
        index = self.header.id_index
        if index is None or index >= len(cells) or (usual := self.shapes.get(index)) not in (Shape.CODE, Shape.WORD):
            return False
        shape = shape_of(cells[index])
        if shape in (usual, Shape.EMPTY, Shape.CODE):
            self._may_be_below_header = False
            return False
        shapes = list(map(shape_of, cells))
        if not any(one is usual and self.shapes.get(other) is not usual for other, one in enumerate(shapes)):
            self._may_be_below_header |= shapes.count(Shape.WORD) > 1
            return False
        return shape is Shape.PHRASE or self._may_be_below_header


def _is_data(cell: str) -> bool:
    return len(cell) > _NAME_CHARACTERS or cell[:1].isdigit() or "@" in cell
