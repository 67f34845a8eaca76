"""Records for the Python API, from a path, a DataFrame or a list of strings."""

import glob
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from leakgauge.errors import InputError
from leakgauge.formats.addresses import is_remote
from leakgauge.formats.gold.labels import LabelNames, declared_labels, detector_labels
from leakgauge.formats.records.columns import choose_columns
from leakgauge.formats.records.left_out import describe_left_out
from leakgauge.formats.records.published import check_published
from leakgauge.formats.records.rows import read_known_values, read_records, with_safe_labels
from leakgauge.formats.registry import has_known_suffix
from leakgauge.formats.remote.transfer import download
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.formats.table import Row, Table
from leakgauge.model.document import JSON_COLUMN, Document
from leakgauge.storage.scratch import scratch_folder

if TYPE_CHECKING:
    from pandas import DataFrame

logger = logging.getLogger(__name__)


def records_from(
    data: "str | Path | DataFrame | Sequence[str]", settings: InputSettings, labels: Sequence[str] = ()
) -> Iterator[Document]:
    """`labels` are those of a detector that the settings do not name."""
    if isinstance(data, str) and is_remote(data) and len(data.split()) == 1:
        return _remote_records(data, settings, labels)
    labels = [*labels, *detector_labels(settings)]
    if isinstance(data, str) and not _may_be_a_path(data):
        raise InputError("A string is read as a path, and there is no such file; to pass a text, put it in a list.")
    if isinstance(data, str | Path):
        source = open_source(data, settings, labels=labels, with_documents=True)
        for warning in source.warnings():
            logger.warning("%s", warning)
        if left_out := describe_left_out(source.left_out()):
            logger.warning("Not in the output: %s", left_out.sentence)
        return source.records()
    table = _table(data, settings)
    columns = choose_columns(table, "The data", settings, ())
    if not columns:
        return iter(())
    check_published(table, "The data", settings, columns)
    known = cache(lambda: read_known_values((row, columns) for row in table.rows()))
    names = LabelNames(declared_labels(settings, labels))
    documents = read_records(enumerate(((row, columns) for row in table.rows()), 1), known)
    return (with_safe_labels(document, names) for document in documents)


def _remote_records(address: str, settings: InputSettings, labels: Sequence[str]) -> Iterator[Document]:
    with scratch_folder() as folder:
        yield from records_from(download(address, folder), settings, labels)


def _may_be_a_path(given: str) -> bool:
    """A text that was passed by mistake must not be quoted as a missing file."""
    path = os.path.expanduser(given[:4096].replace("\0", " "))  # noqa: PTH111 (Path.expanduser raises on "~5 people")
    if os.path.exists(path) or (has_known_suffix(given) and len(given.split()) == 1):  # noqa: PTH110 (raises on long names)
        return True
    return any(glob.iglob(path, recursive=True))  # noqa: PTH207


def _table(data: Any, settings: InputSettings) -> Table:
    pandas = sys.modules.get("pandas")  # a DataFrame cannot exist unless pandas is loaded
    if pandas and isinstance(data, pandas.DataFrame):
        frame = data.reset_index() if data.index.name is not None and data.index.name not in data.columns else data
        columns = tuple(map(str, frame.columns))

        def rows() -> Iterator[Row]:
            for number, cells in enumerate(frame.itertuples(index=False, name=None), 1):
                yield Row(f"Row {number}", dict(zip(columns, map(_python_value, cells), strict=True)))

        return Table(rows, "jsonl", columns)
    if not isinstance(data, Iterable) or isinstance(data, bytes | Mapping):
        raise InputError("The data must be a path, a DataFrame or a list of strings.")
    column = settings.text_column[0] if settings.text_column else "text"
    items = [
        Row(f"Item {number}", {JSON_COLUMN: item})
        if settings.is_nested and isinstance(item, list)
        else _row(f"Item {number}", _python_value(item), column)
        for number, item in enumerate(data, 1)
    ]
    return Table(lambda: iter(items), "jsonl")


def _row(place: str, item: object, column: str) -> Row:
    if isinstance(item, Mapping):
        return Row(place, {str(key): _python_value(value) for key, value in item.items()})
    is_text = isinstance(item, str | bytes | int | float | None)
    return Row(place, {column: item}) if is_text else Row(place, problem="is not a string")


def _python_value(value: object) -> object:
    """Without the scalars, arrays and missing values of NumPy and pandas."""
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    return value.tolist() if hasattr(value, "tolist") else value
