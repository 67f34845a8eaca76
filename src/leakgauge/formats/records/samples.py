"""The first values of each column of a table, before anyone has said what the columns hold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from leakgauge.formats import gold
from leakgauge.formats.records.typed import cell_value
from leakgauge.formats.registry import open_tables
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import RowError

SAMPLED_ROWS = 50


class Samples(NamedTuple):
    values: dict[str, list[str]]
    """Without empty cells and gold. A nested value stands under its path."""
    are_nested: bool = False


def sample_columns(path: str | Path, settings: InputSettings) -> Samples:
    """A document has no columns."""
    _, table = open_tables(path, settings)[0]
    values: dict[str, list[str]] = defaultdict(list)
    are_nested = False
    for row in islice(table.rows(), 0 if table.is_document else SAMPLED_ROWS):
        cells = {name: cell for name, cell in row.cells.items() if not gold.holds_spans(name, cell)}
        for name, cell in _leaves(cells):
            with suppress(RowError):
                if (value := cell_value(cell, name)) and value != "[]":
                    values[name].append(value)
                    are_nested |= name not in cells
    return Samples({name: found[:SAMPLED_ROWS] for name, found in values.items()}, are_nested)


def _leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else str(key))
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, f"{path}[]")
    else:
        yield path, value
