"""Names the columns and paths that have no role, and so are missing from the output."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from leakgauge.core.paths import first_key
from leakgauge.io.records.columns import Columns
from leakgauge.io.tables import names
from leakgauge.io.tables.paths import Address, find
from leakgauge.io.tables.table import Table
from leakgauge.text.json_text.words import holds_a_name, is_common, words_of

_ROWS_UNDER_A_HEADER = 100
_MOST_COUNTED = 10_000
_MOST_NAMED = 30
_PLAIN = re.compile(r"(?!(?:.*\d){5})[\w .()\[\]/%#$?-]{1,60}")
_CAPITALIZED_WORDS = re.compile(r"[A-Z]\w*[ ,]+[A-Z]")


def left_out_warnings(tables: Iterable[tuple[Table, Columns]]) -> list[str]:
    found: dict[str, bool] = {}
    for table, columns in tables:
        for name, is_safe in _left_out(table, columns):
            found[name] = found.get(name, False) or is_safe
    if not found:
        return []
    named = [repr(name) for name, is_safe in found.items() if is_safe][:_MOST_NAMED]
    others = len(found) - len(named)
    listed = ", ".join([*named, *[f"and {others:,} more"] * bool(others)])
    return [
        f"Left out of the output: {listed if named else f'{others:,} column' + 's' * (others > 1)}. "
        "To have one, give it to --keep, --text-column or --column."
    ]


def _left_out(table: Table, columns: Columns) -> Iterator[tuple[str, bool]]:
    """Each with whether a report may show it. A key that one record alone has is often a value."""
    if table.is_document or (used := _used(columns)) is None:
        return
    counts, rows = Counter[str](), 0
    for row in islice(table.rows(), None if table.columns is None else _ROWS_UNDER_A_HEADER):
        if not row.problem and len(counts) < _MOST_COUNTED:
            rows += 1
            counts.update(dict.fromkeys(_unused(row.cells, used), 1))
    for name, count in counts.items():
        is_a_name = table.header_is_sure and (table.columns is not None or count >= min(rows, 2))
        yield name, names.is_usual_column_name(name) or (is_a_name and _is_impersonal(name))


def _used(columns: Columns) -> list[str] | None:
    """None where all is."""
    if not columns.nested:
        in_part = {name for path in columns.kept_paths for name in names.matches(columns.keep, first_key(path))}
        gold = (one.column for one in columns.gold_formats)
        kept = [*(name for name in columns.keep if name not in in_part), *columns.kept_paths]
        return [*filter(None, [columns.id]), *columns.texts, *columns.typed, *columns.also, *kept, *gold]
    chosen = columns.nested.selection
    if chosen.texts is None:
        return None
    return [*filter(None, [columns.id]), *chosen.texts, *chosen.typed, *chosen.keep, *chosen.audited]


def _unused(cells: Mapping[str, object], used: list[str]) -> Iterator[str]:
    row = dict(cells)
    ends = {address for path in used for address in find(row, path)}
    on_the_way = {address[:length] for address in ends for length in range(len(address))}

    def walk(value: object, address: Address, path: str) -> Iterator[str]:
        if address in ends:
            return
        if address and address not in on_the_way:
            is_empty_here = any(one.startswith((f"{path}.", f"{path}[")) for one in used)
            if path and isinstance(address[-1], str) and not is_empty_here:
                yield path
        elif isinstance(value, dict):
            for key, item in value.items():
                yield from walk(item, (*address, key), f"{path}.{key}" if path else str(key))
        elif isinstance(value, list):
            for number, item in enumerate(value):
                yield from walk(item, (*address, number), f"{path}[]")

    return walk(row, (), "")


def _is_impersonal(name: str) -> bool:
    """A pivot table has people's names where the columns' should be."""
    if not _PLAIN.fullmatch(name) or holds_a_name(words_of(name)):
        return False
    return is_common(name) or not _CAPITALIZED_WORDS.search(name)
