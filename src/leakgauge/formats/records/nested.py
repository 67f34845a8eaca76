"""A nested row as one record, whose text is JSON, and the way back to a row.

A kept value is null in that text. It travels in `Record.extra`, under its path, as any kept cell does.
"""

import base64
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from leakgauge.formats import names
from leakgauge.formats.records.paths import Address, find, lies_in, project, set_at, value_at, visit
from leakgauge.formats.table import RowError
from leakgauge.formats.values import BINARY, TOO_DEEP, as_json
from leakgauge.model import limits
from leakgauge.model.document import JSON_COLUMN, OWN_ID
from leakgauge.model.json_body import is_json
from leakgauge.model.json_values import from_json, to_json
from leakgauge.model.paths import is_path

_LONGEST_ID = 200
_MOST_WORDS_IN_ID = 4


@dataclass(frozen=True)
class Selection:
    texts: tuple[str, ...] | None
    """None for the whole record."""
    keep: tuple[str, ...] = ()
    audited: tuple[str, ...] = ()
    """Where other tools' outputs lie."""
    typed: tuple[str, ...] = ()
    """The typed paths that belong in the output."""
    id: str | None = None
    """Of a whole record. It is screened like any table's id: a detector would take it for a secret."""

    def read(self, cells: Mapping[str, object]) -> tuple[str, dict[str, object]]:
        """A row's text, and its `extra`."""
        row = row_value(cells)
        outputs = {name: [value_at(row, one) for one in find(row, name)] for name in self.audited}
        selected = self.select(row)
        extra = _take_kept(selected, self.keep)
        if self.id:
            extra |= _take_id(selected, self.id)
        text = to_json(selected)
        if len(text) > limits.TEXT_CHARACTERS:
            raise RowError(limits.too_long(limits.TEXT_CHARACTERS))
        if f'{{"{BINARY}": ' in text:
            raise RowError("holds bytes that are not UTF-8, which can only be kept or left out")
        return text, extra | {name: self._audited_text(text, name, found) for name, found in outputs.items()}

    def select(self, row: Any) -> Any:
        """The part of a row that reaches the output."""
        if self.texts is None:
            outer = {address[0] for name in self.audited for address in find(row, name)}
            return {key: item for key, item in row.items() if key not in outer} if outer else row
        if self.texts and not any(any(visit(row, name)) for name in self.texts):
            raise RowError(f"has no {self.texts[0]!r}")
        wanted = (*self.texts, *self.typed, *self.keep)
        selected: Any = project(row, [name for name in wanted if is_path(name) or "." not in name])
        for name in wanted:
            if not (is_path(name) or find(selected, name)) and isinstance(row, dict):
                value = names.cell(row, name)
                if value is not names.MISSING or name not in self.typed:  # which may lie inside a string
                    selected[name] = None if value is names.MISSING else value
        return selected

    def _audited_text(self, text: str, name: str, outputs: list[object]) -> str:
        """The record's text with the other tool's values in place of the originals."""
        copy: Any = from_json(text)
        if self.texts is None:
            if len(outputs) != 1:
                raise RowError(f"has no {name!r}")
            copy = from_json(outputs[0]) if isinstance(outputs[0], str) and is_json(outputs[0]) else outputs[0]
        else:
            places = [address for path in self.texts for address in find(copy, path)]
            if len(places) != len(outputs):
                raise RowError(f"has {len(places)} values to audit, but {len(outputs)} in {name!r}")
            for address, output in zip(places, outputs, strict=True):
                set_at(copy, address, output)
        copy = _json_value(copy, 0)
        _take_kept(copy, self.keep)
        return to_json(copy)


def row_value(cells: Mapping[str, object]) -> Any:
    """A copy of the row in JSON's types."""
    return _json_value(cells.get(JSON_COLUMN, cells) if len(cells) == 1 else cells, 0)


def _json_value(value: object, depth: int) -> object:
    if depth > limits.NESTING:
        raise RowError(TOO_DEEP)
    match value:
        case str():
            return value
        case Mapping():
            members = {str(key): _json_value(item, depth + 1) for key, item in value.items()}
            if len(members) < len(value):
                raise RowError("has the same key twice in one object")
            return members
        case list() | tuple():
            return [_json_value(item, depth + 1) for item in value]
        case bytes():
            with suppress(UnicodeDecodeError):
                return value.decode()
            return {BINARY: base64.b64encode(value).decode()}
    return _json_value(value.tolist(), depth) if hasattr(value, "tolist") else as_json(value)  # NumPy's


def _kept_places(value: object, keep: Sequence[str]) -> Iterator[tuple[str, list[Address]]]:
    found = {name: find(value, name) for name in keep}
    everything = {address for addresses in found.values() for address in addresses}
    for name, addresses in found.items():
        yield name, [address for address in addresses if not lies_in(address[:-1], everything)]


def _take_kept(value: object, keep: Sequence[str]) -> dict[str, object]:
    places = dict(_kept_places(value, keep))
    taken = {name: [value_at(value, address) for address in addresses] for name, addresses in places.items()}
    for addresses in places.values():
        for address in addresses:
            set_at(value, address, None)
    return {name: values if is_path(name) else next(iter(values), None) for name, values in taken.items()}


def _take_id(row: object, path: str) -> dict[str, object]:
    """What is more than a plain id stays in the text, to be anonymized there."""
    values = [value_at(row, address) for address in find(row, path)]
    if is_path(path) or len(values) != 1 or type(values[0]) not in (str, int):
        return {}
    name = str(values[0])
    is_plain = len(name) <= _LONGEST_ID and len(name.split()) <= _MOST_WORDS_IN_ID and not is_json(name)
    return {OWN_ID: [path, _take_kept(row, [path])[path]]} if is_plain else {}


def anonymized_row(text: str, output: str, kept: Mapping[str, Any], stand_in: str | None = None) -> Any:
    """The output of the record with this text, with its kept values back: by position, as keys may be hidden."""
    original, row = from_json(text), from_json(output)
    kept = dict(kept)
    if own_id := kept.pop(OWN_ID, None):
        kept[own_id[0]] = stand_in or own_id[1]
    for name, addresses in _kept_places(original, list(kept)):
        for address, value in zip(addresses, kept[name] if is_path(name) else [kept[name]], strict=False):
            if place := _same_place(original, row, address):
                set_at(row, place, value)
    return row


def _same_place(original: Any, row: Any, address: Address) -> Address | None:
    """None where another tool has changed the shape."""
    place: list[str | int] = []
    for step in address:
        if type(row) is not type(original):
            return None
        if len(row) == len(original):
            is_renamed = isinstance(step, str) and row.keys() != original.keys()
            place.append(list(row)[list(original).index(step)] if is_renamed else step)
        elif isinstance(step, str) and step in row:
            place.append(step)
        else:
            return None
        original, row = original[step], row[place[-1]]
    return tuple(place)
