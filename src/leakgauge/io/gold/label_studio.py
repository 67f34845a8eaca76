"""Label Studio's JSON export. What people annotated comes before what a model predicted."""

from dataclasses import replace

from leakgauge.io.gold.mentions import GoldFormat, Mention, looks_like_a_span, read_mention


def _annotations(value: object) -> list[Mention] | None:
    passes = [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []
    results = [one["result"] for one in passes if isinstance(one.get("result"), list) and not one.get("was_cancelled")]
    regions = [item.get("value") for result in results for item in result if isinstance(item, dict)]
    # Relations have no value, and choices and comments on a region have no labels.
    spans = [region for region in regions if isinstance(region, dict) and region.get("labels")]
    return [read_mention(span) for span in spans if looks_like_a_span(span)] if results else None


def _predictions(value: object) -> list[Mention] | None:
    """These often come from language models, whose values are right more often than their offsets."""
    mentions = _annotations(value)
    return mentions and [replace(one, movable=True) for one in mentions]


ANNOTATIONS = GoldFormat("annotations", _annotations, ("data.text",))
PREDICTIONS = GoldFormat("predictions", _predictions, ("data.text",))
