"""The typed values and the subject of a nested row. Their paths also reach into JSON inside a string."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from leakgauge.formats.records.paths import Address, find, lies_in, value_at
from leakgauge.formats.records.typed import cell_value, filled, subject_in
from leakgauge.formats.table import RowError
from leakgauge.model import limits
from leakgauge.model.body import Container, Field
from leakgauge.model.document import Cell, Document, KnownMention
from leakgauge.model.json_body import is_json
from leakgauge.model.json_values import from_json, read_fraction
from leakgauge.model.spans import Span


@dataclass(frozen=True)
class TypedPaths:
    labels: Mapping[str, str]
    subject: str | None = None
    keep: tuple[str, ...] = ()

    def read(self, row: object) -> tuple[tuple[Cell, ...], str | None]:
        """The distinct cells, and the subject: empty where the row names none."""
        opened = open_strings(row)
        kept = {address for name in self.keep for address in find(row, name)}
        paths = _paths_by_address(opened, self.labels)
        for address, path in paths.items():
            if lies_in(address, kept):
                raise RowError(f"has a value at {path!r} that has a label, and is kept too")
        cells = (
            Cell(path, self.labels[path], cell_value(value, path))
            for address, path in paths.items()
            for value in _scalars(value_at(opened, address), address, path, kept | paths.keys())
        )
        return filled(cells), self._subject_of(opened)

    def _subject_of(self, row: object) -> str | None:
        if not self.subject:
            return None
        named = {subject_in(value_at(row, one), self.subject, self.labels) for one in find(row, self.subject)} - {""}
        if len(named) > 1:
            raise RowError(f"names {len(named)} subjects at {self.subject!r}, where one should be")
        return next(iter(named), "")


def typed_places(document: Document) -> list[KnownMention]:
    """Where the typed values of a nested row themselves stand in its text. A missing one is not certain."""
    if not (document.is_nested and document.cells):
        return []
    labels = {cell.column: cell.label for cell in document.cells}
    paths = _paths_by_address(open_strings(from_json(document.text)), labels)
    cells = {(cell.column, cell.value): cell for cell in document.cells}
    body, places = document.body, []
    for field in (field for field in body.fields if field.kind != "key" and field.value.strip()):
        address = _address(field)
        # The deepest path decides: `customer.email` before `customer`.
        if path := next((paths[address[:n]] for n in range(len(address), 0, -1) if address[:n] in paths), None):
            value = cell_value(_number(field.value) if field.kind == "number" else field.value, path)
            start = field.end - len(field.value.lstrip())
            place = body.to_source(Span(start, start + len(field.value.strip()), ""))
            cell = cells.get((path, value)) or Cell(path, labels[path], value)
            places.append(KnownMention(place.start, place.end, cell, certain=not cell.is_missing))
    return places


def with_typed_places(document: Document) -> Document:
    """For a document from a file that does not store them."""
    return replace(document, typed=tuple(one for one in typed_places(document) if one.certain))


def open_strings(value: Any, depth: int = 0) -> Any:
    """With each string that holds JSON parsed."""
    if depth > limits.NESTING:
        return value
    if isinstance(value, dict):
        return {key: open_strings(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [open_strings(item, depth + 1) for item in value]
    if isinstance(value, str) and is_json(value):
        return open_strings(json.loads(value, parse_int=_number, parse_float=_number), depth + 1)
    return value


def _number(written: str) -> object:
    """As a flat table would read it. Python cannot read an integer of any size."""
    return written if written.removeprefix("-").isdecimal() else read_fraction(written)


def _paths_by_address(row: object, labels: Mapping[str, str]) -> dict[Address, str]:
    paths: dict[Address, str] = {}
    for path in labels:
        for address in find(row, path):
            if paths.setdefault(address, path) != path:
                raise RowError(f"has a value that gets a label from both {paths[address]!r} and {path!r}")
    return paths


def _scalars(value: object, address: Address, path: str, others: set[Address]) -> Iterator[object]:
    """Of a list or an object, all that is neither kept nor typed by a deeper path."""
    if isinstance(value, bool):
        raise RowError(f"holds true or false at {path!r}, which cannot be replaced in place")
    if not isinstance(value, dict | list):
        yield value
        return
    for step, item in value.items() if isinstance(value, dict) else enumerate(value):
        if (*address, step) not in others:
            yield from _scalars(item, (*address, step), path, others)


def _address(node: Field | Container) -> Address:
    steps: list[str | int] = []
    while node.parent and node.name is not None:
        steps.append(node.name)
        node = node.parent
    return tuple(reversed(steps))
