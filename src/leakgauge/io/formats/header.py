"""Finds the row of column names in a grid of cells, below any title."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from leakgauge.config.input import InputSettings
from leakgauge.io import gold
from leakgauge.io.tables import names
from leakgauge.io.tables.table import Row

SEARCHED_ROWS = 50

Grid = Sequence[tuple[int, Sequence[object]]]


@dataclass(frozen=True)
class Header:
    number: int
    """The line or row that it starts on; 0 when the file has none."""
    columns: tuple[str, ...]
    text_index: int | None

    @property
    def has_text(self) -> bool:
        return self.text_index is not None

    def row(self, place: str, cells: Sequence[object]) -> Row | None:
        """None for a row that is no record: an empty one, or the header again where files were joined."""
        if not any(map(_stripped, cells)) and not (len(self.columns) == 1 and list(cells) == [""]):
            return None
        if len(cells) == len(self.columns) > 1 and tuple(map(_stripped, cells)) == self.columns:
            return None
        return Row(place, dict(zip(self.columns, cells, strict=False)))


def rows_to_search(settings: InputSettings) -> int:
    return max(SEARCHED_ROWS, settings.header_row or 0)


def find_header(grid: Grid, settings: InputSettings) -> Header | None:
    """The first row that names the text column, else the best guess. None for an empty grid."""
    rows = [(number, tuple(map(_stripped, cells))) for number, cells in grid if _count_filled(cells)]
    if not rows:
        return None
    wanted = settings.text_column[:1] or gold.TEXT_COLUMNS

    def header(number: int, columns: tuple[str, ...]) -> Header:
        places = (columns.index(found) for name in wanted for found in names.matches(columns, name))
        return Header(number, columns, next(places, None))

    if settings.header_row == 0:
        width = max(len(cells) for _, cells in rows)
        return header(0, tuple(str(place) for place in range(1, width + 1)))
    if settings.header_row:
        return header(settings.header_row, dict(rows).get(settings.header_row, ()))
    candidates = [found for row in _possible_headers(grid, settings) if (found := header(*row)).has_text]
    if candidates:  # a title may be the column's own name, alone on its line
        return next((found for found in candidates if _count_filled(found.columns) > 1), candidates[0])
    return Header(*max(rows[:5], key=lambda row: _count_filled(row[1])), text_index=None)


def _possible_headers(grid: Grid, settings: InputSettings) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Rules out data rows, where a cell may read "text" too. Above a header are only narrower rows, or a gap."""
    widest_above = 0
    for number, cells in grid:
        columns, width = tuple(map(_stripped, cells)), _count_filled(cells)
        if widest_above < max(2, width) or names.matches(columns, settings.id_column or "id"):
            yield number, columns
        widest_above = max(widest_above, width) if width else 0


def _stripped(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def _count_filled(cells: Sequence[object]) -> int:
    return sum(bool(_stripped(cell)) for cell in cells)
