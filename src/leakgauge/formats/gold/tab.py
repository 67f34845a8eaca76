"""The Text Anonymization Benchmark: a list of mentions for each annotator."""

from leakgauge.formats.gold.mentions import GoldError, GoldFormat, Mention, read_mention


def _mentions(value: object) -> list[Mention] | None:
    if not isinstance(value, dict):
        return None
    lists = [one["entity_mentions"] for one in value.values() if isinstance(one, dict) and "entity_mentions" in one]
    if not all(isinstance(items, list) for items in lists):
        raise GoldError("has entity_mentions that are not a list")
    return [read_mention(item) for items in lists for item in items] if lists else None


TAB = GoldFormat("annotations", _mentions)
