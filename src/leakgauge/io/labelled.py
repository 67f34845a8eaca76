"""Reads gold and predictions for scoring, auditing and training."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from leakgauge.config.input import InputSettings
from leakgauge.core.records import Record, Span
from leakgauge.io import gold
from leakgauge.io.formats import open_tables
from leakgauge.io.records.rows import row_id
from leakgauge.io.source import open_source
from leakgauge.io.tables import names
from leakgauge.io.tables.table import Row, RowError
from leakgauge.text.encodings import without_surrogates

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prediction:
    row: int
    id: str | None
    """None where the row has no id."""
    spans: tuple[Span, ...] | None = None
    """None where they are absent or unreadable, or the record failed."""
    text: str = field(default="", repr=False)
    """Empty where the row does not repeat it."""


def read_gold(path: str | Path, settings: InputSettings | None = None) -> list[Record]:
    """A broken line is a record with an error. Gold that is malformed or misses its own value raises InputError."""
    source = open_source(path, settings or InputSettings())
    for warning in source.warnings():
        logger.warning("%s", warning)
    return list(source.records(strict_gold=True))


def read_predictions(path: str | Path, settings: InputSettings) -> Iterator[Prediction]:
    """Raises at once for a file that cannot be opened. Its rows need neither text nor ids."""
    tables = open_tables(path, settings)
    rows = (row for _, table in tables for row in table.rows())
    id_columns = [*filter(None, [settings.id_column]), *gold.ID_COLUMNS]
    text_columns = [*settings.text_column, *gold.TEXT_COLUMNS]

    def read(number: int, row: Row) -> Prediction:
        id_column, text_column = (names.first_present(row.cells, wanted) for wanted in (id_columns, text_columns))
        name = row_id(row, id_column, number) if id_column else None
        text = names.cell(row.cells, text_column) if text_column else None
        try:
            spans = None if row.problem else gold.read_predicted_spans(row.cells)
        except RowError:
            return Prediction(number, name)
        return Prediction(number, name, spans, without_surrogates(text) if isinstance(text, str) else "")

    return map(read, count(1), rows)
