"""JSON and JSON Lines. Each is often saved under the other's name, so the content decides."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import IO

from leakgauge.errors import InputError
from leakgauge.formats import encodings, gold, names
from leakgauge.formats.encodings import as_text_stream
from leakgauge.formats.files import InputFile
from leakgauge.formats.gold.mentions import looks_like_a_span
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import Format, Layout, Row, RowError, Table
from leakgauge.formats.values import TOO_DEEP, json_line
from leakgauge.model import limits
from leakgauge.model.document import JSON_COLUMN
from leakgauge.model.json_values import read_fraction
from leakgauge.model.paths import fold_name

LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines")
_BLANK = " \t\r\n\x1a"
_BETWEEN_ITEMS = re.compile(f"[{_BLANK},\ufeff]*")
_CHUNK = 2**16
_Cells = Mapping[str, object]
_TITLE_OR_RECORD = (
    "has a text of its own and more text in the objects inside it; to read those, give their path, "
    "as in --text-column items.text, and to read the outer text alone, give --format jsonl"
)


def _without_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise RowError("has the same key twice in one object")
    return found


_DECODER = json.JSONDecoder(parse_float=read_fraction, object_pairs_hook=_without_repeated_keys, strict=False)
_SCANNER = json.JSONDecoder(parse_int=str, strict=False)
"""Only finds where an item ends, so that one which `_DECODER` rejects can fail alone."""


def _parse(source: str | None) -> object:
    if source is None:
        raise RowError(limits.too_long(limits.ROW_CHARACTERS))
    if encodings.is_damaged(source):
        raise RowError(encodings.UNDECODABLE)
    try:
        value = _DECODER.decode(source.strip(_BLANK).removesuffix(","))
    except ValueError:
        raise RowError("is not valid JSON") from None
    except RecursionError:
        raise RowError(TOO_DEEP) from None
    if source.count("[") + source.count("{") > limits.NESTING and _is_too_deep([value]):
        raise RowError(TOO_DEEP)
    return value


def _is_too_deep(values: list[object]) -> bool:
    for _ in range(limits.NESTING):
        containers = (one.values() if isinstance(one, dict) else one for one in values if isinstance(one, dict | list))
        values = list(chain.from_iterable(containers))
    return any(isinstance(one, dict | list) for one in values)


def _row(place: str, source: str | None, column: str | None) -> Row:
    """`column` names the text in a file of bare strings. With JSON_COLUMN, a row may be a list too."""
    try:
        value = _parse(source)
    except RowError as error:
        return Row(place, problem=str(error))
    is_bare = isinstance(value, str) or (column == JSON_COLUMN and isinstance(value, list))
    return _row_of_value(place, {column: value} if column and is_bare else value)


def row_of_line(place: str, line: str) -> Row:
    """Of a whole record, which may be a list or a bare string too."""
    return _row(place, line, JSON_COLUMN)


def _row_of_value(place: str, value: object) -> Row:
    return Row(place, value) if isinstance(value, dict) else Row(place, problem="is not a JSON object")


def _lines(file: InputFile, column: str | None) -> Iterator[Row]:
    for number, line in file.lines():
        if line is None or line.strip(_BLANK):
            yield _row(f"Line {number}", line, column)


def _items(file: InputFile, column: str | None) -> Iterator[Row]:
    with file.open_text() as text:
        for number, source in enumerate(_split_items(text, file.name), 1):
            yield _row(f"Item {number}", source, column)


def _split_items(text: IO[str], name: str) -> Iterator[str]:
    """The source of each item of an array or a run of objects. Past a broken one, no other can be found."""
    held, start, lines_before, in_array, at_end = "", 0, 0, False, False
    while True:
        start = next(_BETWEEN_ITEMS.finditer(held, start)).end()
        if held.startswith("]" if in_array else "[", start):
            start, in_array = start + 1, not in_array
            continue
        try:
            end = _SCANNER.raw_decode(held, start)[1]
        except (ValueError, RecursionError) as error:
            end = getattr(error, "pos", start)
        else:
            if at_end or end + len("e+") < len(held):  # a number may go on
                yield held[start:end]
                start = end
                continue
        if at_end and start == len(held) and not in_array:
            return
        if at_end or len(held) - start > limits.ROW_CHARACTERS:
            line = lines_before + held.count("\n", 0, end) + 1
            raise InputError(
                f"{name} is cut off or is not valid JSON at line {line}, or an item there is nested too deep "
                f"or {limits.too_long(limits.ROW_CHARACTERS)}."
            )
        lines_before += held.count("\n", 0, start)
        more = text.read(max(_CHUNK, len(held) - start))
        held, start, at_end = held[start:] + more, 0, not more


def _count_nested(row: Row, settings: InputSettings) -> Counter[Skip]:
    return Counter(Skip.NESTED_RECORD for _ in _nested_texts(row.cells, settings))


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


def _open(file: InputFile, settings: InputSettings) -> Table:
    table = (_open_nested if settings.is_nested else _open_flat)(file, settings, file.head().lstrip(_BLANK))
    skipped_in_row = None if settings.is_nested else partial(_count_nested, settings=settings)
    return replace(table, warnings=file.encoding_warnings, skipped_in_row=skipped_in_row)


def _open_flat(file: InputFile, settings: InputSettings, head: str) -> Table:
    column = (*settings.text_column, "text")[0] if re.match(r'\[?\s*"', head) else None
    by_line = _is_one_value_a_line(file, head)

    def rows() -> Iterator[Row]:
        return (_lines if by_line else _items)(file, column)

    first = list(islice(rows(), 2))
    output = "json" if file.suffix == ".json" and not (by_line and len(first) > 1) else "jsonl"
    cells = first[0].cells if len(first) == 1 else {}
    if not _text_name(cells, settings):
        if items := _wrapped_records(cells, settings, file.name):
            return _table_of_items(items, output, other_fields=len(cells) - 1)
    elif items := _records_of_pandas_columns(cells):
        return _table_of_items(items, output, other_fields=0)
    elif head.startswith("{") and not _is_named_json_lines(file, settings) and _may_be_a_wrapper(cells, settings):
        if not file.root:
            raise InputError(f"{file.name} {_TITLE_OR_RECORD}.")
        return Table(lambda: iter([Row("The object", cells, _TITLE_OR_RECORD)]), output)
    return Table(rows, output)


def _open_nested(file: InputFile, settings: InputSettings, head: str) -> Table:
    """The paths say where the text is, so no records are looked for inside a row."""
    first_line = next((line for _, line in file.lines() if line is None or line.strip(_BLANK)), None)
    by_line = _is_one_value_a_line(file, head) or (
        _is_named_json_lines(file, settings) and not _row("", first_line, JSON_COLUMN).problem
    )

    def rows() -> Iterator[Row]:
        return (_lines if by_line else _items)(file, JSON_COLUMN)

    is_array = head.startswith("[") and not by_line
    is_one_value = is_array or len(list(islice(rows(), 2))) < 2
    return Table(rows, "json" if file.suffix == ".json" and is_one_value else "jsonl", is_array=is_array)


def _table_of_items(items: list[object], output: str, other_fields: int) -> Table:
    rows = [_row_of_value(f"Item {number}", item) for number, item in enumerate(items, 1)]
    return Table(lambda: iter(rows), output, count_skipped=Counter({Skip.WRAPPER_FIELD: other_fields}).copy)


def _recognizes(file: InputFile, settings: InputSettings) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', file.head(4096)))


def _text_name(cells: _Cells, settings: InputSettings) -> str | None:
    return names.first_present(cells, settings.text_column or gold.TEXT_COLUMNS)


def _wrapped_records(cells: _Cells, settings: InputSettings, file: str) -> list[object] | None:
    """The records of an object without a text of its own, such as the reply {"count": 2, "results": [...]}."""
    lists = [
        value
        for key, value in cells.items()
        if isinstance(value, list)
        and any(isinstance(item, dict) and _text_name(item, settings) for item in value)
        and not gold.holds_spans(key, value)
    ]
    if len(lists) > 1:
        raise InputError(f"{file} holds {len(lists)} lists of records; save each as a file of its own.")
    return lists[0] if lists else _records_at_path(cells, settings)


def _records_at_path(cells: _Cells, settings: InputSettings) -> list[object] | None:
    """For a text column such as items.text. Each item's text goes by that whole name."""
    paths = {name.rpartition(".")[0] for name in settings.text_column}
    found = names.cell(cells, paths.pop()) if len(paths) == 1 else None
    items = list(found.values()) if isinstance(found, dict) else found if isinstance(found, list) else []
    renamed = {fold_name(name.rpartition(".")[2]): name for name in settings.text_column}
    if not any(fold_name(key) in renamed for item in items if isinstance(item, dict) for key in item):
        return None
    return [
        {renamed.get(fold_name(key), key): value for key, value in item.items()} if isinstance(item, dict) else item
        for item in items
    ]


def _may_be_a_wrapper(cells: _Cells, settings: InputSettings) -> bool:
    """Whether an object's own text may be only a title. With an id, gold or most of the text, it is a record."""
    id_names = [*filter(None, [settings.id_column]), *gold.ID_COLUMNS]
    if names.first_present(cells, id_names) or any(gold.holds_spans(key, value) for key, value in cells.items()):
        return False
    own = names.cell(cells, _text_name(cells, settings) or "text")
    return sum(map(len, _nested_texts(cells, settings))) > (len(own) if isinstance(own, str) else 0)


def _nested_texts(cells: _Cells, settings: InputSettings) -> Iterator[str]:
    """The unread texts at any depth. Spans and tokens have a text field too, but only repeat the record's own."""
    inner = {key: value for key, value in cells.items() if isinstance(value, list | dict)}
    if not inner:
        return
    read = settings.text_column or [_text_name(cells, settings) or "text"]
    holders = [names.cell(cells, name.rpartition(".")[0]) for name in read if "." in name]
    wanted = {name.rpartition(".")[2] for name in settings.text_column} or gold.TEXT_COLUMNS
    waiting: list[object] = [
        value
        for key, value in inner.items()
        if key != "tokens" and not names.matches(settings.keep, key) and not gold.holds_spans(key, value)
    ]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict) and not looks_like_a_span(value):
            waiting += value.values()
            texts = (text for name in wanted if isinstance(text := names.cell(value, name), str))
            if not any(value is holder for holder in holders) and (found := next(texts, "")):
                yield found


def _json_object(layout: Layout, row: list[object]) -> str:
    return json_line(row[0] if layout.nested else dict(zip(layout.columns, row, strict=True))).rstrip()


def _write_lines(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    with as_text_stream(stream) as file:
        file.writelines(f"{_json_object(layout, row)}\n" for row in rows)


def _write(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    if not layout.is_array:
        _write_lines(stream, layout, rows)
        return
    with as_text_stream(stream) as file:
        file.write("[")
        file.writelines(f"{',' if index else ''}\n  {_json_object(layout, row)}" for index, row in enumerate(rows))
        file.write("\n]\n")


JSON = Format("json", (".json",), _open, write=_write)
JSON_LINES = Format("jsonl", LINES_SUFFIXES, _open, _recognizes, _write_lines)
