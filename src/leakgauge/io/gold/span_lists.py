"""The formats that are a plain list of spans: native, Nemotron-PII, Presidio, ai4privacy and Doccano."""

from leakgauge.io.gold.mentions import GoldError, GoldFormat, Mention, looks_like_a_span, read_mention


def _spans(value: object) -> list[Mention]:
    if not isinstance(value, list | tuple):
        raise GoldError("is not a list of spans")
    return [read_mention(item) for item in value]


def _spans_if_any(value: object) -> list[Mention] | None:
    """Ordinary data has columns of these names too: a class under `label`, a tweet's hashtags under `entities`."""
    if isinstance(value, list | tuple) and (not value or any(map(looks_like_a_span, value))):
        return _spans(value)
    return None


NATIVE = GoldFormat("spans", _spans, ("text", "full_text"))
AI4PRIVACY = GoldFormat("privacy_mask", _spans, ("source_text",))
ENTITIES = GoldFormat("entities", _spans_if_any)
DOCCANO = GoldFormat("label", _spans_if_any)
OLD_DOCCANO = GoldFormat("labels", _spans_if_any)
