"""Finds what a path names in a JSON value. Keys match as column names do, and may themselves hold dots."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from leakgauge.formats import names

Address = tuple[str | int, ...]
_INDEX = re.compile(r"\[(?:\*|(\d*))\]\.?")
_KEY_END = re.compile(r"\.|(?=\[(?:\*|\d*)\])|$")
_ANY_KEY = re.compile(r"(?P<prefix>(?:[^*\[]*\.)?)\*(?:\.|(?=\[)|$)")


class Visit(NamedTuple):
    address: Address
    is_end: bool
    """The whole path leads here. Otherwise this is a list that it goes through, or an item of one."""


def find(value: object, path: str) -> list[Address]:
    return [one.address for one in visit(value, path) if one.is_end]


def visit(value: object, path: str, address: Address = ()) -> Iterator[Visit]:
    if not path:
        yield Visit(address, is_end=True)
    elif isinstance(value, list) and (index := _INDEX.match(path)):
        yield Visit(address, is_end=False)
        for number, item in enumerate(value):
            if isinstance(item, dict | list):
                yield Visit((*address, number), is_end=False)
            if not index[1] or int(index[1]) == number:
                yield from visit(item, path[index.end() :], (*address, number))
    elif isinstance(value, dict):
        yield from _visit_members(value, path, address)


def _visit_members(members: dict[str, object], path: str, address: Address) -> Iterator[Visit]:
    any_key = _ANY_KEY.match(path)
    if any_key and path not in members:
        if not any_key["prefix"]:
            yield Visit(address, is_end=False)
        for key in members:
            if key.startswith(any_key["prefix"]):
                yield from visit(members[key], path[any_key.end() :], (*address, key))
    for end in reversed(list(_KEY_END.finditer(path))):
        if len(keys := names.matches(members, path[: end.start()])) == 1 and not (any_key and keys == ["*"] != [path]):
            found = list(visit(members[keys[0]], path[end.end() :], (*address, keys[0])))
            yield from found
            if found:
                return


def value_at(value: Any, address: Address) -> Any:
    for step in address:
        value = value[step]
    return value


def set_at(value: Any, address: Address, new: object) -> None:
    value_at(value, address[:-1])[address[-1]] = new


def lies_in(address: Address, outer: set[Address]) -> bool:
    return any(address[:length] in outer for length in range(len(address) + 1))


def project(value: object, paths: Iterable[str]) -> Any:
    """Only what the paths name, in its order and nesting. A list keeps its length, so that positions still hold."""
    visits = [one for path in paths for one in visit(value, path)]
    ends = {one.address for one in visits if one.is_end}
    on_the_way = {one.address[:length] for one in visits for length in range(len(one.address) + 1)}

    def part(item: object, address: Address) -> object:
        if address in ends:
            return item
        if isinstance(item, dict):
            return {key: part(one, (*address, key)) for key, one in item.items() if (*address, key) in on_the_way}
        if isinstance(item, list) and address in on_the_way:
            return [part(one, (*address, number)) for number, one in enumerate(item)]
        return None

    return part(value, ())
