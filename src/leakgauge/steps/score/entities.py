"""Turn one record's gold and predicted spans into the two sets of entities that are compared."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from leakgauge.core.labels import Scope, root
from leakgauge.core.outcomes import Outcome
from leakgauge.core.records import GoldSpan, Span
from leakgauge.core.tagging import Entity
from leakgauge.steps.score.mapping import LabelMapping

# Families whose values are written in parts: first and last name, number and street, date and time.
_COMPOUND = ("person", "location", "date")


class Sides(NamedTuple):
    gold: set[Entity]
    predicted: set[Entity]


def detections(outcome: Outcome) -> Sequence[Span]:
    """A record that failed has none, so all its gold counts as missed."""
    return () if outcome.anonymized_text is None else outcome.entities


def is_required(span: GoldSpan, mapping: LabelMapping, scope: Scope) -> bool:
    return span.needs_masking and scope.admits(mapping.kind(span.label))


def entities_to_compare(outcome: Outcome, mapping: LabelMapping, scope: Scope) -> Sides:
    text, spans = outcome.record.text, outcome.record.gold or ()
    gold_runs = [
        run
        for run in _runs(text, (span for span in spans if span.needs_masking), mapping)
        if any(is_required(span, mapping, scope) for span in run)
    ]
    gold = {_whole(run, mapping) for run in gold_runs}
    known = gold | {_whole([part], mapping) for run in gold_runs for part in run}

    predicted: set[Entity] = set()
    for run in _runs(text, detections(outcome), mapping):
        parts = {_whole([part], mapping) for part in run}
        predicted |= parts if parts & known else {_whole(run, mapping)}
    _join_pieces(predicted, gold_runs, gold, mapping)
    return Sides(gold, predicted - _excused(predicted - gold, gold, spans, len(text)))


def _runs(text: str, spans: Iterable[Span | GoldSpan], mapping: LabelMapping) -> list[list[GoldSpan]]:
    """Group the neighbours that the mapping makes one value, as FIRSTNAME and SURNAME make a `person`."""
    by_label: dict[str, list[list[GoldSpan]]] = defaultdict(list)
    for span in sorted({GoldSpan(span.start, span.end, span.label) for span in spans}):
        runs = by_label[mapping.scored_as(span.label)]
        if runs and _continues(text, runs[-1][-1], span, mapping):
            runs[-1].append(span)
        else:
            runs.append([span])
    return [run for runs in by_label.values() for run in runs]


def _continues(text: str, before: GoldSpan, span: GoldSpan, mapping: LabelMapping) -> bool:
    if span.start < before.end or text[before.end : span.start].strip(" \u00a0"):
        return False
    kind = mapping.kind(span.label)
    if before.label == span.label:
        return kind in ("first_name", "last_name") and mapping.scored_as(span.label) == "person"
    return root(kind) in _COMPOUND


def _whole(run: Sequence[GoldSpan], mapping: LabelMapping) -> Entity:
    return Entity(run[0].start, run[-1].end, mapping.scored_as(run[0].label))


def _join_pieces(
    predicted: set[Entity], gold_runs: Iterable[Sequence[GoldSpan]], gold: set[Entity], mapping: LabelMapping
) -> None:
    """Predictions that make up a joined gold entity, and are cut only where its own parts are, count as one."""
    for run in gold_runs:
        whole, pieces, first = _whole(run, mapping), set(), 0
        for last in range(len(run)):
            if (piece := Entity(run[first].start, run[last].end, whole.label)) in predicted:
                pieces.add(piece)
                first = last + 1
        if first == len(run):
            predicted -= pieces - gold
            predicted.add(whole)


def _excused(unmatched: set[Entity], gold: set[Entity], spans: Sequence[GoldSpan], length: int) -> set[Entity]:
    """Masking what needs no masking, such as TAB's NO_MASK spans, is neither right nor wrong."""
    optional = {(span.start, span.end) for span in spans if not span.needs_masking}
    if not optional:
        return set()
    free = bytearray(length)
    for start, end in optional:
        free[start:end] = b"\1" * (end - start)
    for start, end, _ in gold:
        free[start:end] = bytes(end - start)
    optional -= {entity[:2] for entity in gold}
    return {entity for entity in unmatched if entity[:2] in optional or all(free[entity.start : entity.end])}
