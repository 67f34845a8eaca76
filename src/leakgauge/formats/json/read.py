"""Reads JSON and JSON Lines. Each is often saved under the other's name, so the content decides."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from leakgauge.errors import InputError
from leakgauge.formats import encodings
from leakgauge.formats.files import InputFile
from leakgauge.formats.json import nested
from leakgauge.formats.json.stream import nesting_depth, split_values
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import Row, RowError, Table
from leakgauge.formats.values import TOO_DEEP
from leakgauge.model import limits
from leakgauge.model.document import JSON_COLUMN
from leakgauge.model.json_values import read_fraction

LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines")
_BLANK = " \t\r\n\x1a"


def _without_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise RowError("has the same key twice in one object")
    return found


_DECODER = json.JSONDecoder(parse_float=read_fraction, object_pairs_hook=_without_repeated_keys, strict=False)


def _parse(source: str | None) -> object:
    if source is None:
        raise RowError(limits.too_long(limits.ROW_CHARACTERS))
    if encodings.is_damaged(source):
        raise RowError(encodings.UNDECODABLE)
    if source.count("[") + source.count("{") > limits.NESTING and nesting_depth(source) > limits.NESTING:
        raise RowError(TOO_DEEP)
    try:
        return _DECODER.decode(source.strip(_BLANK).removesuffix(","))
    except (ValueError, RecursionError):
        raise RowError("is not valid JSON") from None


def _row(place: str, source: str | None, column: str | None) -> Row:
    """`column` names the text in a file of bare strings. With JSON_COLUMN, a row may be a list too."""
    try:
        value = _parse(source)
    except RowError as error:
        return Row(place, problem=str(error))
    is_bare = isinstance(value, str) or (column == JSON_COLUMN and isinstance(value, list))
    return _row_of_value(place, {column: value} if column and is_bare else value)


def _row_of_value(place: str, value: object) -> Row:
    return Row(place, value) if isinstance(value, dict) else Row(place, problem="is not a JSON object")


def _lines(file: InputFile, column: str | None) -> Iterator[Row]:
    for number, line in file.lines():
        if line is None or line.strip(_BLANK):
            yield _row(f"Line {number}", line, column)


def _values(file: InputFile, column: str | None) -> Iterator[Row]:
    with file.open_text() as text:
        for number, source in enumerate(split_values(text, file.name), 1):
            yield _row(f"Item {number}", source, column)


def _count_nested(rows: Iterable[Row], settings: InputSettings) -> Counter[Skip]:
    return Counter({Skip.NESTED_RECORD: sum(1 for row in rows for _ in nested.nested_texts(row.cells, settings))})


def _records_of_pandas_columns(columns: Mapping[str, object]) -> list[object] | None:
    """The records of pandas' default form, such as {"id": {"0": 7}, "text": {"0": "..."}}."""
    cells = {name: column for name, column in columns.items() if isinstance(column, dict)}
    numbers = dict.fromkeys(number for column in cells.values() for number in column)
    is_full = len(cells) == len(columns) and all(len(column) == len(numbers) for column in cells.values())
    if not (is_full and all(map(str.isdecimal, numbers))):
        return None
    return [{name: column[number] for name, column in cells.items()} for number in numbers]


def _is_one_value_a_line(file: InputFile, head: str) -> bool:
    """Any of the first lines may be the broken one, so one whole object at the margin is enough."""
    lines = islice((line for _, line in file.lines() if line is None or line.strip(_BLANK)), 20)
    if re.match(r"\[\s*\{" if file.suffix in LINES_SUFFIXES else r"\[", head):
        return False
    whole = (line is None or (line[0] == "{" and not _row("", line, None).problem) for line in lines)
    return any(whole) or not head.startswith(("{", "["))


def _is_named_json_lines(file: InputFile, settings: InputSettings) -> bool:
    asked = (settings.format or "").strip().lower().lstrip(".")
    return (f".{asked}" if asked else file.suffix) in LINES_SUFFIXES


def open_json(file: InputFile, settings: InputSettings) -> Table:
    head = file.head().lstrip(_BLANK)
    if settings.is_nested:
        return _open_nested(file, settings, head)
    column = (*settings.text_column, "text")[0] if re.match(r'\[?\s*"', head) else None
    by_line = _is_one_value_a_line(file, head)

    def rows() -> Iterator[Row]:
        return (_lines if by_line else _values)(file, column)

    first = list(islice(rows(), 2))
    output = "json" if file.suffix == ".json" and not (by_line and len(first) > 1) else "jsonl"
    cells = first[0].cells if len(first) == 1 else {}
    if not nested.text_name(cells, settings):
        if items := nested.wrapped_records(cells, settings, file.name):
            return _table_of_items(items, output, settings, other_fields=len(cells) - 1)
    elif items := _records_of_pandas_columns(cells):
        return _table_of_items(items, output, settings, other_fields=0)
    elif head.startswith("{") and not _is_named_json_lines(file, settings) and nested.may_be_a_wrapper(cells, settings):
        if not file.root:
            raise InputError(f"{file.name} {nested.TITLE_OR_RECORD}.")
        return Table(lambda: iter([Row("The object", cells, nested.TITLE_OR_RECORD)]), output)
    return Table(rows, output, count_skipped=lambda: _count_nested(rows(), settings))


def _open_nested(file: InputFile, settings: InputSettings, head: str) -> Table:
    """The paths say where the text is, so no records are looked for inside a row."""
    first_line = next((line for _, line in file.lines() if line is None or line.strip(_BLANK)), None)
    by_line = _is_one_value_a_line(file, head) or (
        _is_named_json_lines(file, settings) and not _row("", first_line, JSON_COLUMN).problem
    )

    def rows() -> Iterator[Row]:
        return (_lines if by_line else _values)(file, JSON_COLUMN)

    is_array = head.startswith("[") and not by_line
    is_one_value = is_array or len(list(islice(rows(), 2))) < 2
    return Table(rows, "json" if file.suffix == ".json" and is_one_value else "jsonl", is_array=is_array)


def _table_of_items(items: list[object], output: str, settings: InputSettings, other_fields: int) -> Table:
    rows = [_row_of_value(f"Item {number}", item) for number, item in enumerate(items, 1)]
    skipped = _count_nested(rows, settings) + Counter({Skip.WRAPPER_FIELD: other_fields})
    return Table(lambda: iter(rows), output, count_skipped=skipped.copy)


def is_json(file: InputFile, settings: InputSettings) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', file.head(4096)))
