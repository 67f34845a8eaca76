"""Writes the anonymized text in the format that the input came in."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from leakgauge.formats.documents.folder import write_documents
from leakgauge.formats.documents.readings import Readings
from leakgauge.formats.records.nested import anonymized_row
from leakgauge.formats.registry import write_table
from leakgauge.formats.table import DOCUMENTS, Layout
from leakgauge.model.document import Anonymized, Document
from leakgauge.storage.cache import Cache
from leakgauge.storage.run_folder import PRIVATE
from leakgauge.text.values import as_integer


def write_anonymized(
    folder: Path,
    layout: Layout,
    rows: Iterable[tuple[Document, Anonymized | None]],
    private: Path | None = None,
    stand_ins: Mapping[str, str] | None = None,
    cache: Cache | None = None,
) -> Path:
    """Each record comes with its output, or None when that is withheld. Those of one row are adjacent.

    Returns the file, or for a folder of text files or documents the folder that holds them.
    What leads from a document back to its input goes to `private`. `stand_ins` take the place of some ids.
    The `cache` is the one that the input was opened with.
    """
    path = folder / f"anonymized{layout.suffix}"
    if layout.format == DOCUMENTS:
        write_documents(path, private or folder / PRIVATE, rows, Readings(cache).sheet, numbered=layout.numbered)
    else:
        cells = (_nested_rows if layout.nested else _cells)(layout, rows, stand_ins or {})
        write_table(path, replace(layout, integer_ids=False) if stand_ins else layout, cells)
    return path


def _cells(
    layout: Layout, rows: Iterable[tuple[Document, Anonymized | None]], stand_ins: Mapping[str, str]
) -> Iterator[list[object]]:
    """The values of `layout.columns`. The original text goes no further than this."""
    for _, group in groupby(rows, key=lambda pair: pair[0].row):
        pairs = list(group)
        texts = {document.column: output.text for document, output in pairs if output and not document.error}
        first = pairs[0][0]
        texts = {column: text for column, text in texts.items() if first.extra.get(column, "") is not None}
        cells = next((output.cells for document, output in pairs if output and not document.error), {})
        values = {column: first.extra.get(column) for column in layout.keep} | texts | dict(cells)
        name = (
            cells.get(layout.id_column) if layout.id_column in layout.typed else published_id(layout, first, stand_ins)
        )
        yield [name, *map(values.get, layout.columns[1:])]


def _nested_rows(
    layout: Layout, rows: Iterable[tuple[Document, Anonymized | None]], stand_ins: Mapping[str, str]
) -> Iterator[list[object]]:
    """A record that failed gets no row: an empty one would pass for data."""
    for document, output in rows:
        if output and not document.error:
            row = anonymized_row(document.text, output.text, document.extra, stand_ins.get(document.id))
            yield [with_id(layout, published_id(layout, document, stand_ins), row)]


def with_id(layout: Layout, name: object, row: object) -> object:
    return {layout.id_column: name, **row} if layout.id_column and isinstance(row, dict) else row


def published_id(layout: Layout, document: Document, stand_ins: Mapping[str, str]) -> str | int | None:
    if layout.numbered:
        return document.row
    if document.id in stand_ins or not layout.integer_ids:
        return stand_ins.get(document.id, document.id)
    number = as_integer(document.id)
    return document.id or None if number is None else number
