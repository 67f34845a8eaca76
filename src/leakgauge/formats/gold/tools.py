"""How each tool writes its spans. A tool is one entry in `GOLD_FORMATS`, with a function if its layout is its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from leakgauge.formats.gold.mentions import (
    GoldError,
    Mention,
    first_field,
    looks_like_a_span,
    read_mention,
    read_offset,
)
from leakgauge.model.labels import OTHER


@dataclass(frozen=True)
class GoldFormat:
    column: str
    """The field that holds the spans."""
    read: Callable[[object], list[Mention] | None]
    """Gives None when that field holds something else, or the record is unlabelled."""
    text_columns: tuple[str, ...] = ("text",)
    is_plainly_gold: bool = False
    """Under the other formats' names, applications keep their own findings, such as the links in a chat message."""
    is_tool_output: bool = False
    """A detector's own findings. In a file of predictions, they come before any gold that it passed through."""


def _span_list(value: object) -> list[Mention]:
    if not isinstance(value, list | tuple):
        raise GoldError("is not a list of spans")
    return [read_mention(item) for item in value]


def _spans_if_any(value: object, is_doccanos: Callable[[object], bool]) -> list[Mention] | None:
    """Ordinary data has columns of these names too: a class under `label`, a tweet's hashtags under `entities`."""
    if not isinstance(value, list | tuple) or (value and not any(map(looks_like_a_span, value))):
        return None
    if all(map(is_doccanos, value)):  # it counts as JavaScript does, but scripts write the same layout in code points
        return [replace(one, units=("UTF-16 units", "code points")) for one in _span_list(value)]
    return _span_list(value)


def _entities(value: object) -> list[Mention] | None:
    return _spans_if_any(value, lambda item: isinstance(item, dict) and "start_offset" in item)


def _labels(value: object) -> list[Mention] | None:
    """Doccano has lists under this name, and Label Studio's JSON-MIN export has objects."""
    return _spans_if_any(value, lambda item: isinstance(item, list | tuple))


def _azure(value: object) -> list[Mention] | None:
    """Telegram's exports have an offset and a length under `entities` too, but no category."""

    def is_entity(item: object) -> bool:
        return isinstance(item, dict) and all(first_field(item, (key,)) is not None for key in ("offset", "category"))

    def mention(item: object) -> Mention:
        if not isinstance(item, dict):
            raise GoldError("has a span that is not an object")
        start, length = (read_offset(first_field(item, (key,))) for key in ("offset", "length"))
        found = read_mention(item | {"start": start, "end": start + length, "label": first_field(item, ("category",))})
        # The REST API counts graphemes by default, the Python SDK code points, and the other SDKs UTF-16 units.
        return replace(found, units=("graphemes", "code points", "UTF-16 units"))

    return list(map(mention, value)) if isinstance(value, list) and any(map(is_entity, value)) else None


def _tab(value: object) -> list[Mention] | None:
    """The Text Anonymization Benchmark has a list of mentions for each annotator."""
    if not isinstance(value, dict):
        return None
    lists = [one["entity_mentions"] for one in value.values() if isinstance(one, dict) and "entity_mentions" in one]
    if not all(isinstance(items, list) for items in lists):
        raise GoldError("has entity_mentions that are not a list")
    return [read_mention(item) for items in lists for item in items] if lists else None


def _label_studio(value: object) -> list[Mention] | None:
    passes = [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []
    results = [one["result"] for one in passes if isinstance(one.get("result"), list) and not one.get("was_cancelled")]
    regions = [item.get("value") for result in results for item in result if isinstance(item, dict)]
    # Relations have no value, and choices and comments on a region have no labels.
    placed = [region for region in regions if isinstance(region, dict) and looks_like_a_span(region)]
    labelled = [read_mention(region) for region in placed if region.get("labels")]
    covered = {(one.start, one.end) for one in labelled}
    bare = [read_mention(region | {"label": OTHER}) for region in placed if not region.get("labels")]
    return labelled + [one for one in bare if (one.start, one.end) not in covered] if results else None


def _label_studio_predictions(value: object) -> list[Mention] | None:
    """These often come from language models, whose values are right more often than their offsets."""
    mentions = _label_studio(value)
    return mentions and [replace(one, movable=True) for one in mentions]


def _nemo_anonymizer(value: object) -> list[Mention]:
    items = value.get("entities") if isinstance(value, dict) else value
    return _span_list(items.tolist() if items is not None and hasattr(items, "tolist") else items)


NATIVE = GoldFormat("spans", _span_list, ("text", "full_text"), is_plainly_gold=True)
"""Nemotron-PII, Presidio's data sets and Prodigy have it too."""
DOCCANO = (GoldFormat("label", _labels), GoldFormat("labels", _labels))
ANNOTATIONS = GoldFormat("annotations", _label_studio, ("data.text",), is_plainly_gold=True)
PREDICTIONS = GoldFormat("predictions", _label_studio_predictions, ("data.text",))
PRESIDIO = GoldFormat("analyzer_results", _span_list, is_tool_output=True)

# The first that a row has is read, so what people annotated comes before what a model predicted.
GOLD_FORMATS = [
    NATIVE,
    GoldFormat("privacy_mask", _span_list, ("source_text",), is_plainly_gold=True),  # ai4privacy
    GoldFormat("entities", _azure),
    GoldFormat("entities", _entities),  # Amazon Comprehend, Doccano and our records.jsonl
    *DOCCANO,
    GoldFormat("annotations", _tab, is_plainly_gold=True),
    ANNOTATIONS,
    PREDICTIONS,
    GoldFormat("final_entities", _nemo_anonymizer, is_tool_output=True),
    PRESIDIO,
]


def is_discarded(cells: Mapping[str, object]) -> bool:
    """By Prodigy's annotator."""
    return cells.get("answer") in ("reject", "ignore")


def is_confirmed(cells: Mapping[str, object]) -> bool:
    """Prodigy and Label Studio's JSON-MIN export have no field for the spans of a task that was done without any.

    Other files name an annotator too, so it takes Label Studio's own number for the annotation as well.
    """
    return cells.get("answer") == "accept" or ("annotator" in cells and type(cells.get("annotation_id")) is int)
