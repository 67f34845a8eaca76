"""Looks things up in pypdf's objects, any of which may be missing or of another type than it should be."""

from typing import Any

from pypdf.generic import ArrayObject, DictionaryObject, NameObject, StreamObject

from leakgauge.formats.documents.decoding import decode


def entry(holder: Any, key: str) -> Any:
    return holder[key] if isinstance(holder, DictionaryObject) and key in holder else None


def items(holder: Any, key: str) -> list[Any]:
    found = entry(holder, key)
    return [item.get_object() for item in found] if isinstance(found, ArrayObject) else []


def text_of(holder: Any, key: str) -> str:
    return _as_text(entry(holder, key))


def numbers(holder: Any, key: str) -> list[float]:
    return [float(item) for item in items(holder, key) if isinstance(item, int | float)]


def _as_text(value: Any) -> str:
    match value:
        case ArrayObject():
            return ", ".join(_as_text(item.get_object()) for item in value)
        case StreamObject():
            return decode(value.get_data(), None, None)
        case bytes():
            return decode(bytes(value), None, None)
        case str():
            return value.removeprefix("/") if isinstance(value, NameObject) else str(value)
    return str(value) if isinstance(value, int | float) else ""
