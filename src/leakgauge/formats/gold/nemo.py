"""NeMo Anonymizer's output: `final_entities: {"entities": [...]}`."""

from leakgauge.formats.gold.mentions import GoldFormat, Mention
from leakgauge.formats.gold.span_lists import read_spans


def _entities(value: object) -> list[Mention]:
    items = value.get("entities") if isinstance(value, dict) else value
    return read_spans(items.tolist() if items is not None and hasattr(items, "tolist") else items)


NEMO_ANONYMIZER = GoldFormat("final_entities", _entities, is_tool_output=True)
