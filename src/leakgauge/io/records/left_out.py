"""Names the columns and paths that have no role, and so are missing from the output."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, islice

from leakgauge.core.labels import resolve
from leakgauge.core.paths import first_key
from leakgauge.core.policies import STRICT
from leakgauge.io.records.columns import Columns
from leakgauge.io.tables import names
from leakgauge.io.tables.paths import Address, find
from leakgauge.io.tables.table import Table
from leakgauge.text.json_text.words import holds_a_name, is_common, singular, words_of

_ROWS_UNDER_A_HEADER = 100
_MOST_COUNTED = 10_000
_MOST_NAMED = 30
_PLAIN = re.compile(r"(?!(?:.*\d){5})[\w .()\[\]/%#$?-]{1,60}")


def left_out_warnings(tables: Iterable[tuple[Table, Columns]]) -> list[str]:
    found = {name: shown for table, columns in tables for name, shown in _left_out(table, columns)}
    if not found:
        return []
    named = list(dict.fromkeys(filter(None, found.values())))[:_MOST_NAMED]
    if (others := len(found) - len(named)) and named:
        named.append(f"and {others:,} more")
    listed = ", ".join(named) or f"{others:,} column{'s' * (others > 1)}"
    return [f"Left out of the output: {listed}. To have one, give it to --keep, --text-column or --column."]


def _left_out(table: Table, columns: Columns) -> Iterator[tuple[str, str | None]]:
    """Each with what a report may call it."""
    if table.is_document or (used := _used(columns)) is None:
        return
    found: dict[str, None] = {}
    for row in islice(table.rows(), None if table.columns is None else _ROWS_UNDER_A_HEADER):
        if not row.problem and len(found) < _MOST_COUNTED:
            found |= dict.fromkeys(_unused(row.cells, used))
    places = {name: f"column {number}" for number, name in enumerate(table.columns or (), 1)}
    for name in found:
        is_safe = names.is_usual_column_name(name) or (table.header_is_sure and _is_impersonal(name))
        yield name, repr(name) if is_safe else places.get(name)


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
    """A header or a key may be someone's name, as in a pivot table, so only everyday words are shown."""
    words = words_of(name)
    if not (words and _PLAIN.fullmatch(name)) or holds_a_name(words):
        return False
    return all(_is_everyday(word) or _is_everyday(singular(word)) for word in words)


def _is_everyday(word: str) -> bool:
    is_a_label = resolve(word) or STRICT.own_name(word) in STRICT.facts
    return bool(is_a_label or is_common(word) or names.is_usual_column_name(word) or word in _everyday_words())


@cache
def _everyday_words() -> frozenset[str]:
    from faker.providers.lorem.en_US import Provider

    return frozenset(chain(Provider.word_list, *Provider.parts_of_speech.values()))
