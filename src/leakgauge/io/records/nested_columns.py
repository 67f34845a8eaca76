"""Checks the paths of a run on nested rows against the first rows, and picks the id."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from leakgauge.config.input import InputSettings
from leakgauge.core.paths import is_path
from leakgauge.errors import InputError
from leakgauge.io import gold
from leakgauge.io.records.nested import Selection, row_value
from leakgauge.io.tables.paths import Address, find, lies_in, value_at
from leakgauge.io.tables.table import RowError, Table

_SAMPLED_ROWS = 100
_SEARCHED_ROWS = 10_000
_NESTING_FORMATS = ("json", "jsonl", "parquet")


class NestedColumns(NamedTuple):
    selection: Selection
    id: str | None
    integer_ids: bool
    hides_id: bool
    """The id is anonymized in place with the rest, so the output gets no id column."""


def is_nested(table: Table, file: str, settings: InputSettings) -> bool:
    if settings.whole_record and table.output not in _NESTING_FORMATS:
        raise InputError(f"--whole-record is for JSON and Parquet. Name the columns of {file} with --text-column.")
    has_such_columns = all(name in (table.columns or ()) for name in settings.paths)
    return settings.is_nested and table.output in _NESTING_FORMATS and (settings.whole_record or not has_such_columns)


def choose_nested(table: Table, file: str, settings: InputSettings, also: Sequence[str]) -> NestedColumns | None:
    """None for a table without rows."""
    texts = None if settings.whole_record else settings.text_column or ("text",)
    options = {
        **dict.fromkeys(texts or (), "--text-column"),
        **dict.fromkeys(settings.keep, "--keep"),
        **dict.fromkeys(also, "--anonymized-column"),
        **dict.fromkeys(filter(None, [settings.id_column]), "--id-column"),
    }
    rows = _sample(table, list(options))
    if not rows:
        if broken := next(table.rows(), None):
            problem = broken.problem or "cannot be written as JSON"
            raise InputError(f"{file} has no readable record: {broken.place.lower()} {problem}.")
        return None
    _check_present(rows, file, options)
    for path in texts or ("*",):
        places = [(address, _places(row, settings.keep)) for row in rows for address in find(row, path)]
        if places and all(lies_in(address, kept) for address, kept in places):
            raise InputError("--keep would copy all the text to be anonymized into the output; keep less.")
    usual_ids = (name for name in gold.ID_COLUMNS if any(find(row, name) for row in rows))
    id_column = settings.id_column or next(usual_ids, None)
    ids = [(row, address) for row in rows for address in (find(row, id_column) if id_column else ())]
    return NestedColumns(
        Selection(texts, tuple(dict.fromkeys(settings.keep)), tuple(also)),
        id_column,
        integer_ids=not ids or any(type(value_at(*one)) is int for one in ids),
        hides_id=texts is None or "*" in texts or any(lies_in(at, _places(row, texts)) for row, at in ids),
    )


def find_kept_paths(table: Table, file: str, settings: InputSettings) -> list[str]:
    """Those of a run whose texts are plain columns."""
    paths = [name for name in settings.keep if is_path(name) and name not in (table.columns or ())]
    if not paths or table.output not in _NESTING_FORMATS:
        return []
    if rows := _sample(table, paths):
        _check_present(rows, file, dict.fromkeys(paths, "--keep"))
    return paths


def _check_present(rows: list[Any], file: str, options: dict[str, str]) -> None:
    for name, option in options.items():
        if not any(find(row, name) for row in rows):
            raise InputError(f"{file} has nothing at {name!r}; name the right path with {option}.")


def _sample(table: Table, asked: list[str]) -> list[Any]:
    """The first rows, and for each path that they lack the first row that has it."""
    rows: list[Any] = []
    for row in _readable_rows(table):
        missing = [name for name in asked if not find(row, name)]
        if len(rows) < _SAMPLED_ROWS or missing != asked:
            rows.append(row)
        elif not asked:
            break
        asked = missing
    return rows


def _readable_rows(table: Table) -> Iterator[Any]:
    for row in islice(table.rows(), _SEARCHED_ROWS):
        if not row.problem:
            with suppress(RowError):
                yield row_value(row.cells)


def _places(row: object, paths: Sequence[str]) -> set[Address]:
    return {address for path in paths for address in find(row, path)}
