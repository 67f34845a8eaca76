"""Azure AI Language: an offset and a length, in the unit that the request asked for."""

from dataclasses import replace

from leakgauge.formats.gold.mentions import GoldError, GoldFormat, Mention, first_field, read_mention, read_offset


def _is_entity(item: object) -> bool:
    """Telegram's exports have an offset and a length under `entities` too, but no category."""
    return isinstance(item, dict) and all(first_field(item, (key,)) is not None for key in ("offset", "category"))


def _mention(item: object) -> Mention:
    if not isinstance(item, dict):
        raise GoldError("has a span that is not an object")
    start, length = (read_offset(first_field(item, (key,))) for key in ("offset", "length"))
    found = read_mention(item | {"start": start, "end": start + length, "label": first_field(item, ("category",))})
    # The REST API counts graphemes by default, the Python SDK code points, and the other SDKs UTF-16 units.
    return replace(found, units=("graphemes", "code points", "UTF-16 units"))


def _entities(value: object) -> list[Mention] | None:
    return list(map(_mention, value)) if isinstance(value, list) and any(map(_is_entity, value)) else None


AZURE = GoldFormat("entities", _entities)
