"""A record's errors against its gold. They quote the record, so they belong under private/ only."""

from leakgauge.core.labels import Scope
from leakgauge.core.outcomes import Outcome
from leakgauge.core.tagging import Entity
from leakgauge.steps.score.entities import entities_to_compare
from leakgauge.steps.score.mapping import LabelMapping
from leakgauge.steps.score.matching import mismatches

_CONTEXT = 40


def error_examples(outcome: Outcome, mapping: LabelMapping, scope: Scope) -> list[dict[str, object]]:
    """One JSON object for each counted error. Empty for an unlabelled record."""
    record = outcome.record
    if record.gold is None:
        return []
    examples: list[dict[str, object]] = []
    for kind, gold, predicted in mismatches(entities_to_compare(outcome, mapping, scope)):
        offsets = [offset for entity in (gold, predicted) if entity for offset in entity[:2]]
        examples.append(
            {
                "id": record.id,
                "row": record.row,
                "column": record.column,
                "kind": kind,
                "gold": _quoted(record.text, gold),
                "predicted": _quoted(record.text, predicted),
                "context": record.text[max(min(offsets) - _CONTEXT, 0) : max(offsets) + _CONTEXT],
            }
        )
    return examples


def _quoted(text: str, entity: Entity | None) -> dict[str, object] | None:
    return entity._asdict() | {"value": text[entity.start : entity.end]} if entity else None
