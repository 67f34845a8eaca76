"""Turns rows into records. Whatever is wrong with a row stays with that row."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count

from leakgauge.errors import InputError
from leakgauge.formats import gold, names
from leakgauge.formats.gold.labels import LabelNames
from leakgauge.formats.gold.mentions import GoldError
from leakgauge.formats.records.columns import Columns
from leakgauge.formats.records.known import KnownValues
from leakgauge.formats.records.nested import row_value
from leakgauge.formats.records.paths import project
from leakgauge.formats.records.typed import cell_value, read_cells, subject_in
from leakgauge.formats.table import Row, RowError
from leakgauge.formats.values import as_json, as_text
from leakgauge.model.document import NO_TEXT_COLUMN, Cell, Document
from leakgauge.model.paths import first_key


def read_records(
    rows: Iterable[tuple[int, tuple[Row, Columns]]],
    known: Callable[[], KnownValues],
    *,
    strict_gold: bool = False,
) -> Iterator[Document]:
    """Takes numbered rows. Their gold still has the file's own labels.

    `strict_gold` is for a file given as gold. Wrong gold then raises: figures from the rest would mislead.
    """
    for document in _to_records(rows, strict_gold=strict_gold):
        yield known().attach(document) if document.cells or document.subject is not None else document


def with_safe_labels(document: Document, labels: LabelNames) -> Document:
    spans = [replace(span, label=labels.name_gold(span.label)) for span in document.gold or ()]
    return replace(document, gold=gold.unite(spans)) if spans else document


def read_known_values(rows: Iterable[tuple[Row, Columns]]) -> KnownValues:
    """Takes all rows of the input."""

    def typed_rows() -> Iterator[tuple[int, tuple[Cell, ...], str | None]]:
        for number, (row, columns) in enumerate(rows, 1):
            if columns.is_typed and not row.problem:
                with suppress(RowError):  # the row fails when it is read as a record
                    yield number, *_typed(row, columns)

    return KnownValues(typed_rows())


def _to_records(rows: Iterable[tuple[int, tuple[Row, Columns]]], *, strict_gold: bool) -> Iterator[Document]:
    keys = count()
    for number, (row, columns) in rows:
        name = row_id(row, columns.id, number)
        extra: Mapping[str, object] = {}
        for column in columns.texts or (NO_TEXT_COLUMN,):
            key = next(keys)
            try:
                if row.problem:
                    raise RowError(row.problem)
                if columns.nested:
                    text, extra = columns.nested.selection.read(row.cells)
                else:
                    extra = extra or _extra(row.cells, columns)
                    text = _text(row.cells, column, columns) if columns.texts else ""
                spans = None
                if columns.may_have_gold and columns.texts:
                    only_text = len(columns.texts) == 1
                    spans = gold.read_gold_spans(
                        row.cells,
                        columns.gold_formats,
                        text,
                        column,
                        only_text=only_text,
                        file_has_spans=columns.has_spans,
                    )
                cells, subject = _typed(row, columns)
                document = Document(
                    key, number, name, text, column, gold=spans, extra=extra, cells=cells, subject=subject
                )
                if row.template:
                    document = replace(document, marked=row.marked, template=row.template)
            except GoldError as error:
                message = f"The gold of row {number} ({row.place.lower()}) {error}."
                if strict_gold:
                    raise InputError(message) from None
                document = Document(key, number, name, "", column, extra=extra, error=message)
            except RowError as error:
                document = Document(key, number, name, "", column, extra=extra, error=f"{row.place} {error}.")
            yield document


def row_id(row: Row, id_column: str | None, number: int) -> str:
    """The row's id, or its number where it has none. An empty cell stays empty: a number could be another's id."""
    value = names.cell(row.cells, id_column) if id_column else names.MISSING
    if isinstance(value, dict) and len(value) == 1:  # MongoDB's {"$oid": ...}
        (value,) = value.values()
    try:
        return str(number) if value is names.MISSING else as_text(value, "id")
    except RowError:
        return str(number)


def _typed(row: Row, columns: Columns) -> tuple[tuple[Cell, ...], str | None]:
    if columns.nested:
        return columns.nested.typed.read(row_value(row.cells)) if columns.nested.typed else ((), None)
    subject = columns.subject and subject_in(names.cell(row.cells, columns.subject), columns.subject, columns.typed)
    return read_cells(row.cells, columns.typed), subject


def _text(cells: Mapping[str, object], column: str, columns: Columns) -> str:
    if all(names.cell(cells, name) is names.MISSING for name in columns.texts):
        raise RowError(f"has no {column!r}")
    return as_text(names.cell(cells, column), column)


def _extra(cells: Mapping[str, object], columns: Columns) -> dict[str, object]:
    for name in columns.also:
        if names.cell(cells, name) is names.MISSING:
            raise RowError(f"has no {name!r}")
    kept = {name: _kept_part(name, as_json(names.cell(cells, name)), columns.kept_paths) for name in columns.keep}
    # An empty typed cell has nothing to replace, so it is passed on like a kept one.
    kept |= {name: None for name in columns.typed if not cell_value(names.cell(cells, name), name)}
    kept |= {name: None for name in columns.texts if names.cell(cells, name) is None}  # null is not an empty text
    return kept | {name: as_text(names.cell(cells, name), name) for name in columns.also}


def _kept_part(column: str, value: object, kept_paths: Iterable[str]) -> object:
    paths = [path for path in kept_paths if names.matches([column], first_key(path))]
    return project({column: value}, paths).get(column) if paths else value
