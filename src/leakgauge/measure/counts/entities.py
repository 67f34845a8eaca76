"""Turn one record's gold and predicted spans into the two sets of entities that are compared."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from leakgauge.measure.counts.mapping import LabelMapping
from leakgauge.model.document import GoldSpan
from leakgauge.model.labels import Scope, root
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span
from leakgauge.model.tagging import Entity
from leakgauge.text.exemptions import in_scope

# Families whose values are written in parts: first and last name, number and street, date and time.
_COMPOUND = ("person", "location", "date")


class EntitySets(NamedTuple):
    gold: set[Entity]
    predicted: set[Entity]


def detections(outcome: Outcome) -> Sequence[Span]:
    """A record that failed has none, so all its gold counts as missed."""
    return () if outcome.anonymized_text is None else outcome.entities


def is_required(text: str, span: GoldSpan, mapping: LabelMapping, scope: Scope) -> bool:
    return span.needs_masking and in_scope(scope, mapping.canonical_label(span.label), text, span.start, span.end)


def entities_to_compare(outcome: Outcome, mapping: LabelMapping, scope: Scope) -> EntitySets:
    text, spans = outcome.document.text, outcome.document.gold or ()
    gold_groups = [
        group
        for group in _adjacent_groups(text, (span for span in spans if span.needs_masking), mapping)
        if any(is_required(text, span, mapping, scope) for span in group)
    ]
    gold = {_as_entity(group, mapping) for group in gold_groups}
    known = gold | {_as_entity([part], mapping) for group in gold_groups for part in group}

    predicted: set[Entity] = set()
    for group in _adjacent_groups(text, detections(outcome), mapping):
        parts = {_as_entity([part], mapping) for part in group}
        predicted |= parts if parts & known else {_as_entity(group, mapping)}
    _join_pieces(predicted, gold_groups, gold, mapping)
    return EntitySets(gold, predicted - _within_optional_gold(predicted - gold, gold, spans, len(text)))


def _adjacent_groups(text: str, spans: Iterable[Span | GoldSpan], mapping: LabelMapping) -> list[list[GoldSpan]]:
    """Group the neighbours that the mapping makes one value, as FIRSTNAME and SURNAME make a `person`."""
    by_label: dict[str, list[list[GoldSpan]]] = defaultdict(list)
    for span in sorted({GoldSpan(span.start, span.end, span.label) for span in spans}):
        groups = by_label[mapping.scored_as(span.label)]
        if groups and _continues_value(text, groups[-1][-1], span, mapping):
            groups[-1].append(span)
        else:
            groups.append([span])
    return [group for groups in by_label.values() for group in groups]


def _continues_value(text: str, before: GoldSpan, span: GoldSpan, mapping: LabelMapping) -> bool:
    if span.start < before.end or text[before.end : span.start].strip(" \u00a0"):
        return False
    kind = mapping.canonical_label(span.label)
    if before.label == span.label:
        return kind in ("first_name", "last_name") and mapping.scored_as(span.label) == "person"
    return root(kind) in _COMPOUND


def _as_entity(group: Sequence[GoldSpan], mapping: LabelMapping) -> Entity:
    return Entity(group[0].start, group[-1].end, mapping.scored_as(group[0].label))


def _join_pieces(
    predicted: set[Entity], gold_groups: Iterable[Sequence[GoldSpan]], gold: set[Entity], mapping: LabelMapping
) -> None:
    """Predictions that make up a joined gold entity, and are cut only where its own parts are, count as one."""
    for group in gold_groups:
        whole, pieces, first = _as_entity(group, mapping), set(), 0
        for last in range(len(group)):
            if (piece := Entity(group[first].start, group[last].end, whole.label)) in predicted:
                pieces.add(piece)
                first = last + 1
        if first == len(group):
            predicted -= pieces - gold
            predicted.add(whole)


def _within_optional_gold(
    unmatched: set[Entity], gold: set[Entity], spans: Sequence[GoldSpan], length: int
) -> set[Entity]:
    """Predictions on gold that needs no masking, such as TAB's NO_MASK spans. They are neither right nor wrong."""
    optional = {(span.start, span.end) for span in spans if not span.needs_masking}
    if not optional:
        return set()
    is_optional = bytearray(length)
    for start, end in optional:
        is_optional[start:end] = b"\1" * (end - start)
    for start, end, _ in gold:
        is_optional[start:end] = bytes(end - start)
    optional -= {entity[:2] for entity in gold}
    return {entity for entity in unmatched if entity[:2] in optional or all(is_optional[entity.start : entity.end])}
