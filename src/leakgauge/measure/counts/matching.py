"""Compare gold and predicted entities: whole with seqeval, token by token, and error by error."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from seqeval.scheme import IOB2, Entities

from leakgauge.measure.counts.entities import EntitySets
from leakgauge.measure.scores.ratios import MatchCounts
from leakgauge.model.tagging import Entity

ErrorKind = Literal["missed", "spurious", "wrong_label", "wrong_boundary"]
ERROR_KINDS: tuple[ErrorKind, ...] = ("missed", "spurious", "wrong_label", "wrong_boundary")


class Mismatch(NamedTuple):
    kind: ErrorKind
    gold: Entity | None
    predicted: Entity | None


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
