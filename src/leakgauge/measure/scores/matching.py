"""Compare one record's gold and predicted entities: whole with seqeval, token by token, and error by error."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from seqeval.scheme import IOB2, Entities

from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.measure.scores.ratios import MatchCounts
from leakgauge.model.document import GoldSpan
from leakgauge.model.labels import Scope, root
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span
from leakgauge.model.tagging import Entity
from leakgauge.text.exemptions import in_scope

# Families whose values are written in parts: first and last name, number and street, date and time.
_COMPOUND = ("person", "location", "date")
_CONTEXT = 40
ErrorKind = Literal["missed", "spurious", "wrong_label", "wrong_boundary"]
ERROR_KINDS: tuple[ErrorKind, ...] = ("missed", "spurious", "wrong_label", "wrong_boundary")


class Mismatch(NamedTuple):
    kind: ErrorKind
    gold: Entity | None
    predicted: Entity | None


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


def tally_entities(entities: EntitySets) -> dict[str, MatchCounts]:
    """Each label's counts, from the entities that seqeval's strict IOB2 mode reads."""
    true, found = (
        {entity.to_tuple() for sequence in Entities(sequences, IOB2).entities for entity in sequence}
        for sequences in tag_sequences(entities)
    )
    support, predicted, correct = (Counter(tag[1:-1] for _, tag, _, _ in side) for side in (true, found, true & found))
    return {label: MatchCounts(support[label], predicted[label], correct[label]) for label in support | predicted}


def tag_sequences(entities: EntitySets) -> tuple[list[list[str]], list[list[str]]]:
    """Aligned IOB2 tags, cut at every boundary of either side. Labels are bracketed: seqeval strips hyphens.

    One sequence cannot hold overlapping entities, so those go into further ones, each at the same place on both sides.
    """
    gold, predicted = [], []
    for cluster in _clusters(entities.gold | entities.predicted):
        for layer in _non_overlapping_layers(cluster):
            cuts = sorted({offset for entity in layer for offset in entity[:2]})
            gold.append(_tags([entity for entity in layer if entity in entities.gold], cuts))
            predicted.append(_tags([entity for entity in layer if entity in entities.predicted], cuts))
    return gold, predicted


def tally_tokens(text: str, entities: EntitySets) -> MatchCounts:
    """Counts over words, cut at every boundary, in which a part of an entity earns a part of the credit."""
    cuts = {offset for side in entities for entity in side for offset in entity[:2]}
    starts = sorted(
        {word.start() for word in re.finditer(r"\S+", text)} | {cut for cut in cuts if text[cut : cut + 1].strip()}
    )
    true, found = (
        {
            (token, label)
            for start, end, label in side
            for token in range(bisect_left(starts, start), bisect_left(starts, end))
        }
        for side in entities
    )
    return MatchCounts(len(true), len(found), len(true & found))


def mismatches(entities: EntitySets) -> Iterator[Mismatch]:
    """One error for each gold entity without a match, and one for each prediction that touches none of those."""
    for cluster in _clusters(entities.gold ^ entities.predicted):
        gold = [entity for entity in cluster if entity in entities.gold]
        predicted = [entity for entity in cluster if entity in entities.predicted]
        for entity in gold:
            yield _classify_mismatch(entity, [other for other in predicted if _overlap(entity, other) > 0])
        for entity in predicted:
            if not any(_overlap(entity, other) > 0 for other in gold):
                yield Mismatch("spurious", None, entity)


def _classify_mismatch(gold: Entity, touching: Sequence[Entity]) -> Mismatch:
    if not touching:
        return Mismatch("missed", gold, None)
    closest = max(touching, key=lambda other: (other[:2] == gold[:2], _overlap(gold, other), other.label == gold.label))
    return Mismatch("wrong_label" if closest[:2] == gold[:2] else "wrong_boundary", gold, closest)


def _overlap(one: Entity, other: Entity) -> int:
    return min(one.end, other.end) - max(one.start, other.start)


def _clusters(entities: Iterable[Entity]) -> list[list[Entity]]:
    """Groups that are connected by overlaps, in text order."""
    clusters: list[list[Entity]] = []
    cluster_end = 0
    for entity in sorted(entities):
        if not clusters or entity.start >= cluster_end:
            clusters.append([])
        clusters[-1].append(entity)
        cluster_end = max(cluster_end, entity.end)
    return clusters


def _non_overlapping_layers(cluster: Iterable[Entity]) -> list[list[Entity]]:
    layers: list[list[Entity]] = []
    for entity in cluster:
        if free := next((layer for layer in layers if layer[-1].end <= entity.start), None):
            free.append(entity)
        else:
            layers.append([entity])
    return layers


def _tags(entities: Iterable[Entity], cuts: Sequence[int]) -> list[str]:
    tags = ["O" for _ in pairwise(cuts)]
    for start, end, label in entities:
        first, stop = bisect_left(cuts, start), bisect_left(cuts, end)
        tags[first:stop] = [f"B-[{label}]", *[f"I-[{label}]"] * (stop - first - 1)]
    return tags


def error_examples(outcome: Outcome, mapping: LabelMapping, scope: Scope) -> list[dict[str, object]]:
    """One JSON object for each counted error. They quote the record, so they belong under private/ only."""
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
