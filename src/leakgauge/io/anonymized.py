"""Writes the anonymized text in the format that the input came in."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from leakgauge.core.records import Anonymized, Record
from leakgauge.io.documents.folder import write_documents
from leakgauge.io.formats import write_table
from leakgauge.io.records.nested import anonymized_row
from leakgauge.io.run_folder import PRIVATE
from leakgauge.io.tables.layout import DOCUMENTS, Layout


def write_anonymized(
    folder: Path,
    layout: Layout,
    rows: Iterable[tuple[Record, Anonymized | None]],
    private: Path | None = None,
    stand_ins: Mapping[str, str] | None = None,
) -> Path:
    """Each record comes with its output, or None when that is withheld. Those of one row are adjacent.

    Returns the file, or for a folder of text files or documents the folder that holds them.
    What leads from a document back to its input goes to `private`. `stand_ins` take the place of some ids.
    """
    path = folder / f"anonymized{layout.suffix}"
    if layout.format == DOCUMENTS:
        write_documents(path, private or folder / PRIVATE, rows, numbered=layout.numbered)
    else:
        cells = (_nested_rows if layout.nested else _cells)(layout, rows, stand_ins or {})
        write_table(path, replace(layout, integer_ids=False) if stand_ins else layout, cells)
    return path


def _cells(
    layout: Layout, rows: Iterable[tuple[Record, Anonymized | None]], stand_ins: Mapping[str, str]
) -> Iterator[list[object]]:
    """The values of `layout.columns`. The original text goes no further than this."""
    for _, group in groupby(rows, key=lambda pair: pair[0].row):
        pairs = list(group)
        texts = {record.column: output.text for record, output in pairs if output and not record.error}
        first = pairs[0][0]
        texts = {column: text for column, text in texts.items() if first.extra.get(column, "") is not None}
        cells = next((output.cells for record, output in pairs if output and not record.error), {})
        values = {column: first.extra.get(column) for column in layout.keep} | texts | dict(cells)
        name = (
            cells.get(layout.id_column) if layout.id_column in layout.typed else published_id(layout, first, stand_ins)
        )
        yield [name, *map(values.get, layout.columns[1:])]


def _nested_rows(
    layout: Layout, rows: Iterable[tuple[Record, Anonymized | None]], stand_ins: Mapping[str, str]
) -> Iterator[list[object]]:
    """A record that failed gets no row: an empty one would pass for data."""
    for record, output in rows:
        if output and not record.error:
            row = anonymized_row(record.text, output.text, record.extra, stand_ins.get(record.id))
            yield [with_id(layout, published_id(layout, record, stand_ins), row)]


def with_id(layout: Layout, name: object, row: object) -> object:
    return {layout.id_column: name, **row} if layout.id_column and isinstance(row, dict) else row


def published_id(layout: Layout, record: Record, stand_ins: Mapping[str, str]) -> str | int | None:
    if layout.numbered:
        return record.row
    if record.id in stand_ins or not layout.integer_ids:
        return stand_ins.get(record.id, record.id)
    number = as_integer(record.id)
    return record.id or None if number is None else number


def as_integer(name: str) -> int | None:
    """None unless the number is written just so."""
    digits = name.removeprefix("-")
    return int(name) if digits.isdecimal() and len(digits) <= 20 and str(int(name)) == name else None
