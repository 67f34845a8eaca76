"""Turns rows into records. Whatever is wrong with a row stays with that row."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count

from leakgauge.core.records import Record
from leakgauge.errors import InputError
from leakgauge.io import gold
from leakgauge.io.gold.mentions import GoldError
from leakgauge.io.records.columns import Columns
from leakgauge.io.tables import names
from leakgauge.io.tables.table import Row, RowError
from leakgauge.io.tables.values import as_json, as_text


def to_records(rows: Iterable[tuple[Row, Columns]], *, strict_gold: bool = False) -> Iterator[Record]:
    """With `strict_gold`, wrong gold stops the reading: figures from the rest of such a file would mislead."""
    keys = count()
    for number, (row, columns) in enumerate(rows, 1):
        name = row_id(row, columns.id, number)
        extra: Mapping[str, object] = {}
        for column in columns.texts:
            record = Record(next(keys), number, name, "", column)
            try:
                if row.problem:
                    raise RowError(row.problem)
                extra = extra or _extra(row.cells, columns)
                text = _text(row.cells, column, columns)
                spans = gold.read_gold_spans(
                    row.cells, columns.gold_formats, text, column, only_text=len(columns.texts) == 1
                )
                record = replace(record, text=text, gold=spans, extra=extra)
            except GoldError as error:
                message = f"The gold of row {number} ({row.place.lower()}) {error}."
                if strict_gold:
                    raise InputError(message) from None
                record = replace(record, extra=extra, error=message)
            except RowError as error:
                record = replace(record, extra=extra, error=f"{row.place} {error}.")
            yield record


def row_id(row: Row, id_column: str | None, number: int) -> str:
    """The row's id, or its number where it has none. An empty cell stays empty: a number could be another's id."""
    value = names.cell(row.cells, id_column) if id_column else names.MISSING
    if isinstance(value, dict) and len(value) == 1:  # MongoDB's {"$oid": ...}
        (value,) = value.values()
    try:
        return str(number) if value is names.MISSING else as_text(value, "id")
    except RowError:
        return str(number)


def _text(cells: Mapping[str, object], column: str, columns: Columns) -> str:
    if all(names.cell(cells, name) is names.MISSING for name in columns.texts):
        raise RowError(f"has no {column!r}")
    return as_text(names.cell(cells, column), column)


def _extra(cells: Mapping[str, object], columns: Columns) -> dict[str, object]:
    for name in columns.also:
        if names.cell(cells, name) is names.MISSING:
            raise RowError(f"has no {name!r}")
    kept = {name: as_json(names.cell(cells, name)) for name in columns.keep}
    return kept | {name: as_text(names.cell(cells, name), name) for name in columns.also}
