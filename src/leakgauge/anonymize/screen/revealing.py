"""Finds the ids that show a hidden value or personal data. It takes the whole run to know."""

import io
import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leakgauge.anonymize.screen.id_forms import is_distinctive, keys_of, may_overlap_by_chance, shape_of, shows
from leakgauge.model.document import Document
from leakgauge.model.labels import LABELS, OTHER, is_direct
from leakgauge.model.outcomes import COVERED, ID_CELL, Outcome
from leakgauge.model.spans import Span


class IdEvidence(NamedTuple):
    row: int
    id: str
    """Empty where the output has no place for it."""
    hidden: Sequence[tuple[str, str]]
    """The label and the value of all that the record's output hides."""
    screened: Sequence[str] = ()
    """The labels of what the screen found in the id itself."""


def evidence_of(outcome: Outcome, *, shows_id: bool = True) -> IdEvidence:
    document = outcome.document
    hidden = hidden_values(document, (*outcome.entities, *outcome.repaired_spans))
    if outcome.rewritten:
        hidden += _rewritten_away(outcome)
    screened = [label for column, label in outcome.personal_cells if column == ID_CELL]
    if any(failure.step == "screen" for failure in outcome.failures):
        screened.append(OTHER)
    return IdEvidence(document.row, document.id if shows_id else "", hidden, screened)


def hidden_values(document: Document, masks: Iterable[Span]) -> list[tuple[str, str]]:
    text = document.text
    has_escapes = "\\" in text  # parsing is slow
    values = document.body.values_at(masks) if has_escapes else ((span, text[span.start : span.end]) for span in masks)
    return [*((span.label, value) for span, value in values), *((cell.label, cell.value) for cell in document.cells)]


def _rewritten_away(outcome: Outcome) -> Iterator[tuple[str, str]]:
    """No span says what a rewrite has taken out."""
    findings = outcome.coverage.findings if outcome.coverage else ()
    # A judge makes up labels of its own, and one of them may quote the record.
    yield from ((one.label if one.label in LABELS else OTHER, one.value) for one in findings if one.verdict in COVERED)
    name = outcome.document.id
    if is_distinctive(name) and name in outcome.document.text and name not in (outcome.anonymized_text or ""):
        yield OTHER, name


# A ticket's number is masked in the text too, but that does not make the other tickets' numbers personal.
_IMPERSONAL = ("identifier", "case_number", "url")
_TELLING_SHARE = 0.2
"""Of the ids of one shape. The screen errs on fewer than these."""
_BEYOND_CHANCE = 0.005
"""Of all ids. Fewer than these turn up inside some longer number of their own row in any large table."""


@dataclass(repr=False)
class RevealingIds:
    first_rows: dict[str, int] = field(default_factory=dict)
    """Of each id that reveals something."""
    labels: set[str] = field(default_factory=set)
    """Of what they reveal."""
    ordinary: Container[str] = ()


class _Hashes:
    """A set of strings at eight bytes each, since a run may have millions. Fill it before you ask it."""

    def __init__(self) -> None:
        self._hashes = array("q")

    def add(self, *values: str) -> None:
        self._hashes.extend(map(hash, values))

    @cached_property
    def _sorted(self) -> NDArray[np.int64]:
        return np.sort(np.array(self._hashes, np.int64))

    def __contains__(self, value: object) -> bool:
        place = self._sorted.searchsorted(hash(value))
        return bool(place < len(self._sorted) and self._sorted[place] == hash(value))

    def shared_with(self, other: "_Hashes") -> list[int]:
        return list(map(int, np.intersect1d(self._sorted, other._sorted)))


class _Ids:
    """Each row's number and id, packed."""

    def __init__(self) -> None:
        self._lines = io.BytesIO()
        self.keys = _Hashes()
        self.count = 0

    def add(self, row: int, name: str) -> None:
        self._lines.write(f"{json.dumps([row, name])}\n".encode())
        self.keys.add(*keys_of(name))
        self.count += 1

    def __iter__(self) -> Iterator[tuple[int, str]]:
        self._lines.seek(0)
        return map(json.loads, self._lines)


def find_revealing_ids(records: Iterable[IdEvidence]) -> RevealingIds:
    ids, hidden, last_row = _Ids(), defaultdict[str, _Hashes](_Hashes), None
    mentioned: dict[str, str] = {}
    overlapping: dict[str, str] = {}
    screened: dict[str, str] = {}
    for row, name, values, labels in records:
        for label, value in values:
            if is_direct(label) or label == OTHER:
                hidden[label].add(*keys_of(value))
        if name and name != str(row):  # the row's place shows its number anyway
            if row != last_row:
                ids.add(last_row := row, name)
            for label, value in values:
                if shows(name, label, value):
                    (overlapping if may_overlap_by_chance(name, value) else mentioned).setdefault(name, label)
            if labels:
                screened[name] = labels[0]
    if len(overlapping) >= _BEYOND_CHANCE * ids.count:
        mentioned = overlapping | mentioned
    hidden_keys = {key: label for label, keys in hidden.items() for key in keys.shared_with(ids.keys)}
    personal_shapes = _personal_shapes((name for _, name in ids), mentioned, screened)
    found = RevealingIds(ordinary=(ordinary := _Hashes()))
    for row, name in ids:
        elsewhere = filter(None, (hidden_keys.get(hash(key)) for key in keys_of(name)))
        if shown := screened.get(name) or mentioned.get(name) or next(elsewhere, personal_shapes.get(shape_of(name))):
            found.first_rows.setdefault(name, row)
            found.labels.add(shown)
        else:
            ordinary.add(name)
    return found


def _personal_shapes(names: Iterable[str], mentioned: dict[str, str], screened: dict[str, str]) -> dict[str, str]:
    """If some ids are record numbers, so are those that look the same, though no text happens to quote them."""
    if not (mentioned or screened):
        return {}
    quoted: dict[str, Counter[str]] = defaultdict(Counter)
    for name in filter(is_distinctive, mentioned):
        quoted[shape_of(name)][mentioned[name]] += 1
    commonest = {shape: labels.most_common(1)[0][0] for shape, labels in quoted.items()}
    shapes = {shape: label for shape, label in commonest.items() if is_direct(label) and label not in _IMPERSONAL}
    flagged = Counter(map(shape_of, screened))
    sizes = Counter(map(shape_of, {name for name in names if shape_of(name) in flagged} if flagged else ()))
    labels = {shape_of(name): label for name, label in screened.items() if label != OTHER}
    return shapes | {shape: label for shape, label in labels.items() if flagged[shape] >= _TELLING_SHARE * sizes[shape]}
