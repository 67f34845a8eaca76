"""The rows of a run on nested records, made anew from the lines of `records.jsonl`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.io.records.nested import anonymized_row
from leakgauge.results.lines import RecordLine


def corrected_nested_rows(
    file: Path,
    rows: Iterable[list[object]],
    lines: Iterable[RecordLine],
    id_column: str,
    text_of: Callable[[RecordLine], str | None],
) -> Iterator[list[object]]:
    """Only the id is taken from the file, where it has its type."""
    for cells, line in zip_longest(rows, lines):
        if not (cells and line):
            raise InputError(f"{file} no longer has the rows that the run wrote.")
        text = text_of(line)
        row = {} if text is None else anonymized_row(line["text"], text, line.get("kept", {}))
        if id_column and isinstance(row, dict):
            name = cells[0].get(id_column) if isinstance(cells[0], dict) else None
            if text is not None and ("" if name is None else str(name)) != line["id"]:
                raise InputError(f"{file} no longer has the rows that the run wrote.")
            row = {id_column: name, **row}
        yield [row]
