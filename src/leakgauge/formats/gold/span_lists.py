"""Plain lists of spans: native, Nemotron-PII, Presidio, Prodigy, ai4privacy, Comprehend, Doccano."""

from collections.abc import Callable
from dataclasses import replace

from leakgauge.formats.gold.mentions import GoldError, GoldFormat, Mention, looks_like_a_span, read_mention


def read_spans(value: object) -> list[Mention]:
    if not isinstance(value, list | tuple):
        raise GoldError("is not a list of spans")
    return [read_mention(item) for item in value]


def _spans_if_any(value: object) -> list[Mention] | None:
    """Ordinary data has columns of these names too: a class under `label`, a tweet's hashtags under `entities`."""
    if isinstance(value, list | tuple) and (not value or any(map(looks_like_a_span, value))):
        return read_spans(value)
    return None


def _with_doccano_units(value: object, is_doccanos: Callable[[object], bool]) -> list[Mention] | None:
    """Doccano counts as JavaScript does. Scripts that write the same layout count code points."""
    mentions = _spans_if_any(value)
    if mentions and isinstance(value, list | tuple) and all(map(is_doccanos, value)):
        return [replace(one, units=("UTF-16 units", "code points")) for one in mentions]
    return mentions


def _entities(value: object) -> list[Mention] | None:
    return _with_doccano_units(value, lambda item: isinstance(item, dict) and "start_offset" in item)


def _labels(value: object) -> list[Mention] | None:
    """Label Studio's JSON-MIN export has objects under the same name."""
    return _with_doccano_units(value, lambda item: isinstance(item, list | tuple))


NATIVE = GoldFormat("spans", read_spans, ("text", "full_text"))
AI4PRIVACY = GoldFormat("privacy_mask", read_spans, ("source_text",))
ENTITIES = GoldFormat("entities", _entities)
DOCCANO = GoldFormat("label", _labels)
OLD_DOCCANO = GoldFormat("labels", _labels)
