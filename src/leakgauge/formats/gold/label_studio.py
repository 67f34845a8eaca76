"""Label Studio's JSON export. What people annotated comes before what a model predicted."""

from collections.abc import Mapping
from dataclasses import replace

from leakgauge.formats.gold.mentions import GoldFormat, Mention, looks_like_a_span, read_mention
from leakgauge.model.labels import OTHER


def _annotations(value: object) -> list[Mention] | None:
    passes = [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []
    results = [one["result"] for one in passes if isinstance(one.get("result"), list) and not one.get("was_cancelled")]
    regions = [item.get("value") for result in results for item in result if isinstance(item, dict)]
    # Relations have no value, and choices and comments on a region have no labels.
    placed = [region for region in regions if isinstance(region, dict) and looks_like_a_span(region)]
    labelled = [read_mention(region) for region in placed if region.get("labels")]
    covered = {(one.start, one.end) for one in labelled}
    bare = [read_mention(region | {"label": OTHER}) for region in placed if not region.get("labels")]
    return labelled + [one for one in bare if (one.start, one.end) not in covered] if results else None


def is_submitted(cells: Mapping[str, object]) -> bool:
    """In the JSON-MIN export, a task that was submitted without spans has no field for them.

    Other files name an annotator too, so it takes the export's own number for the annotation as well.
    """
    return "annotator" in cells and type(cells.get("annotation_id")) is int


def _predictions(value: object) -> list[Mention] | None:
    """These often come from language models, whose values are right more often than their offsets."""
    mentions = _annotations(value)
    return mentions and [replace(one, movable=True) for one in mentions]


ANNOTATIONS = GoldFormat("annotations", _annotations, ("data.text",))
PREDICTIONS = GoldFormat("predictions", _predictions, ("data.text",))
