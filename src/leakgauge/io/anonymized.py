"""Writes the anonymized text in the format that the input came in."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from leakgauge.core.records import Anonymized, Record
from leakgauge.io.documents.folder import write_documents
from leakgauge.io.formats import write_table
from leakgauge.io.records.nested import anonymized_row
from leakgauge.io.run_folder import PRIVATE
from leakgauge.io.tables.layout import DOCUMENTS, Layout


def write_anonymized(
    folder: Path, layout: Layout, rows: Iterable[tuple[Record, Anonymized | None]], private: Path | None = None
) -> Path:
    """Each record comes with its output, or None when that is withheld. Those of one row are adjacent.

    Returns the file, or for a folder of text files or documents the folder that holds them.
    What leads from a document back to its input goes to `private`.
    """
    path = folder / f"anonymized{layout.suffix}"
    if layout.format == DOCUMENTS:
        write_documents(path, private or folder / PRIVATE, rows, numbered=layout.numbered)
    else:
        write_table(path, layout, (_nested_rows if layout.nested else _cells)(layout, rows))
    return path


def _cells(layout: Layout, rows: Iterable[tuple[Record, Anonymized | None]]) -> Iterator[list[object]]:
    """The values of `layout.columns`. The original text goes no further than this."""
    for _, group in groupby(rows, key=lambda pair: pair[0].row):
        pairs = list(group)
        texts = {record.column: output.text for record, output in pairs if output and not record.error}
        first = pairs[0][0]
        texts = {column: text for column, text in texts.items() if first.extra.get(column, "") is not None}
        cells = next((output.cells for record, output in pairs if output and not record.error), {})
        values = {column: first.extra.get(column) for column in layout.keep} | texts | dict(cells)
        name = cells.get(layout.id_column) if layout.id_column in layout.typed else _id(layout, first)
        yield [name, *map(values.get, layout.columns[1:])]


def _nested_rows(layout: Layout, rows: Iterable[tuple[Record, Anonymized | None]]) -> Iterator[list[object]]:
    for record, output in rows:
        row = anonymized_row(record.text, output.text, record.extra) if output and not record.error else {}
        yield [{layout.id_column: _id(layout, record), **row} if layout.id_column and isinstance(row, dict) else row]


def _id(layout: Layout, record: Record) -> str | int | None:
    if layout.numbered:
        return record.row
    if not layout.integer_ids:
        return record.id
    digits = record.id.removeprefix("-")
    is_integer = digits.isdecimal() and len(digits) <= 20 and str(int(record.id)) == record.id
    return int(record.id) if is_integer else record.id or None
