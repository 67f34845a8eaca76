"""Finds the row of column names in a grid of cells, below any title."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from leakgauge.formats import gold, names
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import Row

SEARCHED_ROWS = 50

Grid = Sequence[tuple[int, Sequence[object]]]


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
        return not any(map(stripped, cells)) and not (len(self.columns) == 1 and list(cells) == [""])

    def row(self, place: str, cells: Sequence[object]) -> Row:
        return Row(place, dict(zip(self.columns, cells, strict=False)))


def make_header(number: int, cells: Sequence[object], text_names: Sequence[str], settings: InputSettings) -> Header:
    columns = tuple(map(stripped, cells))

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
    return max(SEARCHED_ROWS, settings.header_row or 0)


def find_header(grid: Grid, settings: InputSettings) -> Header | None:
    """The first row that names the text column, else the best guess. None for an empty grid."""
    rows = [(number, tuple(map(stripped, cells))) for number, cells in grid if count_filled(cells)]
    if not rows:
        return None
    wanted = settings.text_column[:1] or (*gold.TEXT_COLUMNS, *settings.column_labels)

    def header(number: int, columns: tuple[str, ...]) -> Header:
        return make_header(number, columns, wanted, settings)

    if settings.header_row == 0:
        width = max(len(cells) for _, cells in rows)
        return header(0, tuple(str(place) for place in range(1, width + 1)))
    if settings.header_row:
        return header(settings.header_row, dict(rows).get(settings.header_row, ()))
    candidates = [found for row in _possible_headers(grid, settings) if (found := header(*row)).has_text]
    if candidates:  # a title may be the column's own name, alone on its line
        return next((found for found in candidates if count_filled(found.columns) > 1), candidates[0])
    return replace(header(*max(rows[:5], key=lambda row: count_filled(row[1]))), text_index=None)


def _possible_headers(grid: Grid, settings: InputSettings) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Rules out data rows, where a cell may read "text" too. Above a header are only narrower rows, or a gap."""
    widest_above = 0
    for number, cells in grid:
        columns, width = tuple(map(stripped, cells)), count_filled(cells)
        if widest_above < max(2, width) or names.matches(columns, settings.id_column or "id"):
            yield number, columns
        widest_above = max(widest_above, width) if width else 0


def stripped(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def count_filled(cells: Sequence[object]) -> int:
    return sum(bool(stripped(cell)) for cell in cells)
