"""Reads gold and predictions for scoring, auditing and training."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from leakgauge.config.input import InputSettings
from leakgauge.load import gold, names
from leakgauge.load.formats import open_tables
from leakgauge.load.rows import identify
from leakgauge.load.source import open_source
from leakgauge.load.table import Row, RowError
from leakgauge.records import Record, Span


def read_gold(path: str | Path, settings: InputSettings | None = None) -> list[Record]:
    """A broken line is a record with an error. Gold that is malformed or misses its own value raises InputError."""
    return list(open_source(path, settings or InputSettings()).records(strict_gold=True))


def read_spans(
    path: str | Path, settings: InputSettings | None = None
) -> Iterator[tuple[str, tuple[Span, ...] | None]]:
    """Each row's id and spans, with or without text. None where they are absent or unreadable, or the record failed."""
    settings = settings or InputSettings()
    tables = open_tables(path, settings)
    rows = (row for _, table in tables for row in table.rows())
    id_columns = [settings.id_column, *gold.ID_COLUMNS] if settings.id_column else gold.ID_COLUMNS

    def read(number: int, row: Row) -> tuple[str, tuple[Span, ...] | None]:
        id_column = next((name for name in id_columns if names.cell(row.cells, name) is not names.MISSING), None)
        try:
            return identify(row, id_column, number), None if row.problem else gold.predictions_in(row.cells)
        except RowError:
            return identify(row, id_column, number), None

    return map(read, count(1), rows)
