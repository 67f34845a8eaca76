"""A record's errors against its gold. They quote the record, so they belong under private/ only."""

from leakgauge.measure.counts.entities import entities_to_compare
from leakgauge.measure.counts.mapping import LabelMapping
from leakgauge.measure.counts.matching import mismatches
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Outcome
from leakgauge.model.tagging import Entity

_CONTEXT = 40


def error_examples(outcome: Outcome, mapping: LabelMapping, scope: Scope) -> list[dict[str, object]]:
    """One JSON object for each counted error. Empty for an unlabelled record."""
    document = outcome.document
    if document.gold is None:
        return []
    examples: list[dict[str, object]] = []
    for kind, gold, predicted in mismatches(entities_to_compare(outcome, mapping, scope)):
        offsets = [offset for entity in (gold, predicted) if entity for offset in entity[:2]]
        examples.append(
            {
                "id": document.id,
                "row": document.row,
                "column": document.column,
                "kind": kind,
                "gold": _quoted(document.text, gold),
                "predicted": _quoted(document.text, predicted),
                "context": document.text[max(min(offsets) - _CONTEXT, 0) : max(offsets) + _CONTEXT],
            }
        )
    return examples


def _quoted(text: str, entity: Entity | None) -> dict[str, object] | None:
    return entity._asdict() | {"value": text[entity.start : entity.end]} if entity else None
