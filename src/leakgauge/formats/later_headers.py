"""Follows the header through a grid in which several tables were joined, each under a header of its own."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from leakgauge.formats import names
from leakgauge.formats.header import Header, make_header, stripped
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.shapes import ColumnShapes, Shape, shape_of
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import Doubt, Tally

_NAME_CHARACTERS = 100
_OTHER_DELIMITERS = re.compile(r"[,;\t|]")
_SEPARATE = "save each table as a file of its own"

RowsBelow = Callable[[], Iterable[Sequence[object]]]


class CurrentHeader:
    """Read by the wrong header, a row would have its text published as an id or a kept cell."""

    def __init__(self, first: Header, settings: InputSettings, tally: Tally) -> None:
        self.header = self._first = first
        self.shapes = ColumnShapes()
        self._settings = settings
        self._tally = tally
        self._text_names = [] if first.text_index is None else [first.columns[first.text_index]]
        self._names = {names.fold(name) for name in first.columns if name}
        self._can_change = first.number > 0 and len(first.columns) > 1
        self._problem: str | None = None
        self._doubted_line: int | None = None
        """A line that may be a header of unknown names, with no sound id since."""
        self._data_like_names: set[tuple[int, str]] = set()
        """Cells of data that equal a column's name, as a channel called "text" does, each with its column."""

    def change_at(self, number: int, cells: Sequence[object], below: RowsBelow) -> bool:
        """Whether this row is a header. If so, it is the current one from now on."""
        if self._can_change and self._could_be_names(cells) and self._change(number, list(map(stripped, cells)), below):
            self._tally.skipped[Skip.LATER_HEADER] += 1
            return True
        if self._doubted_line and not self._has_odd_id(cells):
            self._doubted_line = None
        if self.shapes.is_learning and self._doubted_line != number and not self.problem(cells):
            self.shapes.learn(self.header, cells)
        return False

    def problem(self, cells: Sequence[object]) -> str | None:
        """Why a row cannot be read by the current header."""
        if not self._problem and self._can_change and self._has_odd_id(cells) and self._has_id_elsewhere(cells):
            return f"has text where its id should be, and an id in another column; if tables were joined, {_SEPARATE}"
        return self._problem

    def _could_be_names(self, cells: Sequence[object]) -> bool:
        """Rules out most rows at little cost."""
        for cell in map(stripped, cells):
            is_data = len(cell) > _NAME_CHARACTERS or cell[:1].isdigit() or "@" in cell
            if is_data and len(cells) > 1 and cell not in self._first.columns:
                return False
        return True

    def _change(self, number: int, row: list[str], below: RowsBelow) -> bool:
        if len(row) == 1 and self._is_header_with_another_delimiter(row[0]):
            self._problem = f"is below a header with another delimiter; {_SEPARATE}"
            return True
        known = self._known_names(row)
        if not (self._is_reordering(row, known) or self._is_borne_out(number, row, known, below)):
            self._data_like_names |= known
            return False
        self.header = make_header(number, row, self._text_names, self._settings)
        self._problem = self._header_problem()
        self._names.update(names.fold(name) for name in row if name)
        return True

    def _is_header_with_another_delimiter(self, line: str) -> bool:
        parts = [part.strip(' "') for part in _OTHER_DELIMITERS.split(line[:10_000])]
        known = self._known_names(parts)
        is_rest_usual = all(names.fold(part) in self._names or names.is_usual_column_name(part) for part in parts)
        return len(parts) > 1 and (len(known) > 1 or (bool(known) and is_rest_usual))

    def _known_names(self, row: Sequence[str]) -> set[tuple[int, str]]:
        return {(index, name) for index, name in enumerate(map(names.fold, row)) if name and name in self._names}

    def _is_reordering(self, row: Sequence[str], known: set[tuple[int, str]]) -> bool:
        """Whether the row holds only known names, with those of the id and the text among them."""
        found, first = {name for _, name in known}, self._first
        needed = (names.fold(first.columns[index]) for index in (first.id_index, first.text_index) if index is not None)
        return len(found) > 1 and len(known) == sum(map(bool, row)) and found.issuperset(needed)

    def _is_borne_out(self, number: int, row: list[str], known: set[tuple[int, str]], below: RowsBelow) -> bool:
        """Whether the rows below fit this one, taken as a header, better than they fit the current header."""
        filled = [cell for cell in row if cell]
        if known:
            has_names = not known <= self._data_like_names
        else:
            has_names = len(filled) > 1 and all(map(names.is_usual_column_name, filled))
        if not has_names and not (len(filled) > 1 and self._has_odd_id(row)):
            return False
        ahead = (list(map(stripped, cells)) for cells in below())
        rows = list(takewhile(lambda one: not self._is_reordering(one, self._known_names(one)), filter(any, ahead)))
        other = make_header(number, row, self._text_names, self._settings)
        new, old = (sum(self.shapes.fit(header, one) for one in rows) for header in (other, self.header))
        if has_names and new > old:
            return True
        is_repeated = any(known & self._known_names(one) for one in rows)
        if rows and new >= old and not is_repeated and self.shapes.usual_text and not self._doubted_line:
            self._tally.doubts[Doubt.HEADER] += 1
            self._doubted_line = number
        return False

    def _has_odd_id(self, cells: Sequence[object]) -> bool:
        index, usual = self.header.id_index, self.shapes.usual_id
        if index is None or index >= len(cells) or usual not in (Shape.CODE, Shape.WORD):
            return False
        return shape_of(cells[index]) not in (usual, Shape.EMPTY, Shape.CODE)

    def _has_id_elsewhere(self, cells: Sequence[object]) -> bool:
        """The more the id's cell looks like a text, the less the other cell has to show."""
        shapes, usual = list(map(shape_of, cells)), self.shapes.usual_id
        in_id = shapes[self.header.id_index or 0]
        if self._doubted_line or (in_id is Shape.PROSE and usual is Shape.CODE):
            return usual in shapes
        in_text = any(shape is usual for index, shape in enumerate(shapes) if index in self.header.text_indexes)
        is_telling = usual is Shape.CODE or usual is not self.shapes.usual_text
        return in_text and (in_id is Shape.PROSE or (in_id is Shape.PHRASE and is_telling))

    def _header_problem(self) -> str | None:
        header = self.header
        if not header.has_text and self._text_names:
            return f"is below a header that lacks the text column; {_SEPARATE}"
        if header.id_index is None and self._first.id_index is not None:
            return f"is below a header that lacks the id column; {_SEPARATE}"
        used = {*header.text_indexes, *header.kept_indexes, header.id_index}
        if any(header.columns.count(header.columns[index]) > 1 for index in used if index is not None):
            return "is below a header that names a column twice"
        return None
