"""Checks the paths of a run on nested rows against the first rows, and picks the id."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from leakgauge.errors import InputError
from leakgauge.formats import gold
from leakgauge.formats.records.nested import Selection, row_value
from leakgauge.formats.records.paths import Address, find, lies_in, value_at
from leakgauge.formats.records.typed_paths import TypedPaths, open_strings
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import RowError, Table
from leakgauge.model.paths import is_path

SAMPLED_ROWS = 100
SEARCHED_ROWS = 10_000
"""How far to look for a column or a path that the first rows lack."""
_NESTING_FORMATS = ("json", "jsonl", "parquet")


class NestedColumns(NamedTuple):
    selection: Selection
    id: str | None
    integer_ids: bool
    hides_id: bool
    """The id stays in its place among the rest, so the output gets no id column."""
    typed: TypedPaths | None


def is_nested(table: Table, file: str, settings: InputSettings) -> bool:
    if settings.whole_record and table.output not in _NESTING_FORMATS:
        raise InputError(f"--whole-record is for JSON and Parquet. Name the columns of {file} with --text-column.")
    has_such_columns = all(name in (table.columns or ()) for name in settings.paths)
    return settings.is_nested and table.output in _NESTING_FORMATS and (settings.whole_record or not has_such_columns)


def choose_nested(table: Table, file: str, settings: InputSettings, also: Sequence[str]) -> NestedColumns | None:
    """None for a table without rows."""
    is_typed = bool(settings.column_labels or settings.subject_column)
    named = settings.text_column or (() if settings.whole_record or is_typed else ("text",))
    options = {
        **dict.fromkeys(named, "--text-column"),
        **dict.fromkeys(settings.keep, "--keep"),
        **dict.fromkeys(also, "--anonymized-column"),
        **dict.fromkeys(filter(None, [settings.id_column]), "--id-column"),
    }
    rows = sample_rows(table, list(options))
    if not rows:
        if broken := next(table.rows(), None):
            problem = broken.problem or "cannot be written as JSON"
            raise InputError(f"{file} has no readable record: {broken.place.lower()} {problem}.")
        return None
    _check_present(rows, file, options)
    typed = _choose_typed(table, file, settings) if is_typed else None
    labelled = tuple(typed.labels) if typed else ()
    texts = None if settings.whole_record else named or _usual_text(rows, labelled)
    if texts == () and (also or not labelled):
        raise InputError(f"{file} has nothing at 'text'; name the right path with --text-column.")
    for path in (*named, "*") if texts is None else texts:
        if _lies_wholly_in(rows, path, settings.keep):
            raise InputError("--keep would copy all the text to be anonymized into the output; keep less.")
    for path in named:
        if _lies_wholly_in(rows, path, labelled):
            raise InputError(f"The path {path!r} has a label, and is text too; choose one.")
    usual_ids = (name for name in gold.ID_COLUMNS if any(find(row, name) for row in rows))
    id_column = settings.id_column or next(usual_ids, None)
    ids = [(row, address) for row in rows for address in (find(row, id_column) if id_column else ())]
    is_id_typed = any(_overlaps(at, _places(open_strings(row), labelled)) for row, at in ids)
    if is_id_typed and also and texts is not None:
        raise InputError("An audit by path copies the id as it is, so the id cannot have a label or be the subject.")
    # An audit shows the other tool's record, with whatever that made of the id.
    own_id = id_column if texts is None and not (is_id_typed or also) else None
    return NestedColumns(
        # An audit's output is the other tool's, which has no place for typed values outside the audited paths.
        Selection(texts, tuple(dict.fromkeys(settings.keep)), tuple(also), () if also else labelled, own_id),
        id_column,
        integer_ids=not ids or any(type(value_at(*one)) is int for one in ids),
        hides_id=texts is None
        or "*" in texts
        or is_id_typed
        or any(lies_in(at, _places(row, texts)) for row, at in ids),
        typed=typed,
    )


def _choose_typed(table: Table, file: str, settings: InputSettings) -> TypedPaths:
    labels, subject = settings.column_labels, settings.subject_column
    options = dict.fromkeys(labels, "--column") | dict.fromkeys(filter(None, [subject]), "--subject-column")
    rows = sample_rows(table, list(options), open_strings)
    opened = list(map(open_strings, rows))
    _check_present(opened, file, options)
    for path in labels:
        if _lies_wholly_in(opened, path, settings.keep):
            raise InputError(f"The path {path!r} has a label, and is kept too; choose one.")
    if subject and not _has_a_role(opened, subject, settings):
        labels[subject] = settings.subject_label
    typed = TypedPaths(labels, subject, settings.keep)
    problems: list[RowError] = []
    for row in (row for row, one in zip(rows, opened, strict=True) if _places(one, list(options))):
        try:
            typed.read(row)
        except RowError as error:
            problems.append(error)
        else:
            return typed
    raise InputError(f"The typed paths fit none of the first records of {file}: one {problems[0]}.")


def _has_a_role(rows: list[Any], subject: str, settings: InputSettings) -> bool:
    """Otherwise the subject is typed by itself, as in a flat table."""
    roles = [*settings.column_labels]
    if not settings.whole_record:
        roles += filter(None, [settings.id_column, *(name for name in settings.text_column if not is_path(name))])
    is_named = any(_places(row, [subject]) & _places(row, roles) for row in rows)
    return is_named or _lies_wholly_in(rows, subject, settings.keep)


def _usual_text(rows: list[Any], labelled: Sequence[str]) -> tuple[str, ...]:
    """Rows with typed values need no text."""
    has_text = any(find(row, "text") for row in rows) and not _lies_wholly_in(rows, "text", labelled)
    return ("text",) if has_text else ()


def _lies_wholly_in(rows: list[Any], path: str, outer: Sequence[str]) -> bool:
    by_row = ((find(row, path), _places(row, outer)) for row in rows)
    inside = [lies_in(address, places) for found, places in by_row for address in found]
    return bool(inside) and all(inside)


def _overlaps(address: Address, others: set[Address]) -> bool:
    return lies_in(address, others) or any(lies_in(other, {address}) for other in others)


def find_kept_paths(table: Table, file: str, settings: InputSettings) -> list[str]:
    """Those of a run whose texts are plain columns."""
    paths = [name for name in settings.keep if is_path(name) and name not in (table.columns or ())]
    if not paths or table.output not in _NESTING_FORMATS:
        return []
    if rows := sample_rows(table, paths):
        _check_present(rows, file, dict.fromkeys(paths, "--keep"))
    return paths


def _check_present(rows: list[Any], file: str, options: dict[str, str]) -> None:
    for name, option in options.items():
        if not any(find(row, name) for row in rows):
            raise InputError(f"{file} has nothing at {name!r}; name the right path with {option}.")


def sample_rows(table: Table, asked: list[str], opened: Callable[[Any], Any] = lambda row: row) -> list[Any]:
    """The first rows, and for each path that they lack the first row that has it."""
    rows: list[Any] = []
    for row in _readable_rows(table):
        missing = [name for name in asked if not find(opened(row), name)]
        if len(rows) < SAMPLED_ROWS or missing != asked:
            rows.append(row)
        elif not asked:
            break
        asked = missing
    return rows


def _readable_rows(table: Table) -> Iterator[Any]:
    for row in islice(table.rows(), SEARCHED_ROWS):
        if not row.problem:
            with suppress(RowError):
                yield row_value(row.cells)


def _places(row: object, paths: Sequence[str]) -> set[Address]:
    return {address for path in paths for address in find(row, path)}
