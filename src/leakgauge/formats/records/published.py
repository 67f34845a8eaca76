"""A row's values as the anonymized file has them, and whether a column reaches that file at all."""

from collections.abc import Sequence
from contextlib import suppress

from leakgauge.errors import InputError
from leakgauge.formats import names
from leakgauge.formats.records.columns import Columns
from leakgauge.formats.records.nested import anonymized_row
from leakgauge.formats.records.nested_columns import sample_rows
from leakgauge.formats.records.paths import find, project, value_at
from leakgauge.formats.records.typed_paths import open_strings
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import RowError, Table
from leakgauge.formats.values import as_text
from leakgauge.model.document import Anonymized, Document
from leakgauge.model.json_values import to_json
from leakgauge.text.values import is_marker


def published_row(records: Sequence[tuple[Document, Anonymized | None]]) -> object:
    """Of one row's records, without its id. A flat row that failed still has its kept cells; a nested one is None."""
    first = records[0][0]
    outputs = {document.column: output for document, output in records if output and not document.error}
    if first.is_nested:
        return anonymized_row(first.text, outputs[first.column].text, first.extra) if outputs else None
    cells = next((output.cells for output in outputs.values()), {})
    return {**first.extra, **{column: output.text for column, output in outputs.items()}, **cells}


def value_in(row: object, path: str) -> str:
    """Empty where it is missing, however that is written. Several values at one path count as one."""
    if not (places := find(row, path)):
        places = find(row := open_strings(row), path)
    texts = (_written(value_at(row, place), path).strip() for place in places)
    return "\n".join(text for text in texts if text not in ("", "[]", "{}") and not is_marker(text))


def _written(value: object, path: str) -> str:
    if isinstance(value, list | dict):
        return to_json(value)
    return value if isinstance(value, str) else as_text(value, path)


def check_published(table: Table, file: str, settings: InputSettings, columns: Columns) -> None:
    """A column that is missing from the output would put everyone in one group, and read as safe."""
    options = dict.fromkeys(settings.quasi_identifier, "--quasi-identifier")
    options |= dict.fromkeys(filter(None, [settings.sensitive_column]), "--sensitive-column")
    for name, option in options.items():
        if table.is_document:
            raise InputError(f"{option} is for tables, and a document has no columns.")
        if not columns.nested and len(names.matches([*columns.texts, *columns.keep, *columns.typed], name)) == 1:
            continue
        if columns.id and names.matches([columns.id], name):
            raise InputError(f"{option} {name!r} is the id column, which names a row; leave it out or give it a type.")
        rows = sample_rows(table, [name], open_strings)
        if not any(find(open_strings(row), name) for row in rows):
            raise names.missing_column(file, name, table.columns or (), option)
        if not any(find(open_strings(_selected(row, settings, columns)), name) for row in rows):
            raise InputError(
                f"{option} {name!r} is not in the output, so it has no published values to measure. "
                f"Publish it with --keep or --column, or take it out of {option}."
            )


def _selected(row: object, settings: InputSettings, columns: Columns) -> object:
    if not columns.nested:
        kept = project(row, settings.keep)
        return {name: names.cell(kept, name) for name in columns.keep}
    with suppress(RowError):
        return columns.nested.selection.select(row)
    return None
