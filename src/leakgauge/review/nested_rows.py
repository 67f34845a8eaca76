"""The rows of a run on nested records, made anew from the lines of `records.jsonl`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats.anonymized import published_id, with_id
from leakgauge.formats.records.nested import anonymized_row
from leakgauge.formats.tables.layout import Layout
from leakgauge.report.lines import RecordLine, record_of
from leakgauge.report.places import is_shared


def corrected_nested_rows(
    lines: Iterable[RecordLine],
    layout: Layout,
    stand_ins: Mapping[str, str],
    text_of: Callable[[RecordLine], str | None],
) -> Iterator[list[object]]:
    for line in lines:
        if (text := text_of(line)) is not None:
            row = anonymized_row(line["text"], text, line.get("kept", {}), stand_ins.get(line["id"]))
            yield [with_id(layout, published_id(layout, record_of(line), stand_ins), row)]


def survey_nested_rows(file: Path, rows: Iterable[list[object]], lines: Iterable[RecordLine], id_column: str) -> bool:
    """Whether the file's ids are integers. It raises if someone has deleted rows, which must not come back."""
    kinds = Counter(type(row.get(id_column) if isinstance(row, dict) else None) for (row,) in rows)
    # An earlier correction may have withheld a rewrite.
    if kinds.total() < sum(is_shared(line) and not line["rewritten"] for line in lines):
        raise InputError(f"{file} no longer has the rows that the run wrote.")
    return int in kinds
