"""Finds the ids that show a hidden value or personal data. It takes the whole run to know."""

import io
import json
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leakgauge.model.document import Document
from leakgauge.model.labels import LABELS, OTHER, is_direct, root
from leakgauge.model.outcomes import COVERED, ID_CELL, Outcome
from leakgauge.model.spans import Span
from leakgauge.text.normalization import fold

_PART = re.compile(r"\d+|[^\W\d_]+")
_LONG_NUMBER = re.compile(r"\d{6,}")
_LONGEST_ID = 1000
_DISTINCTIVE = 5
"""Fewer characters than these match by chance: some row's id is another's age."""
_UNIQUE_DIGITS = 8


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


def shows(name: str, label: str, value: str) -> bool:
    """For a value of the id's own row."""
    id_parts, value_parts = _parts(name[:_LONGEST_ID]), _parts(value)
    shorter, longer = sorted((_joined(id_parts), _joined(value_parts)), key=len)
    if not shorter:
        return False
    if len(shorter) >= _DISTINCTIVE and shorter in longer:
        return True
    if shorter == longer:
        return is_direct(label) or not shorter.isdecimal()
    if root(label) == "person":  # as in nvance61
        words = (word for word in value_parts if word.isalpha())
        return any(
            (len(word) > 2 and word in id_parts) or (len(word) > 4 and word in "".join(id_parts)) for word in words
        )
    numbers = [[part.lstrip("0") for part in parts if part.isdecimal()] for parts in (id_parts, value_parts)]
    if root(label) == "identifier" and numbers[0] == numbers[1] and len("".join(numbers[0])) > 2:  # P-417 and MRN 417
        return True
    return not set(_long_numbers(name)).isdisjoint(_long_numbers(value)) and is_direct(label)


def may_overlap_by_chance(name: str, value: str) -> bool:
    """A short number for an id merely runs inside a longer one, as 48213 does in 4154821390."""
    digits, numbers = _joined(_parts(name[:_LONGEST_ID])), [part for part in _parts(value) if part.isdecimal()]
    is_whole = digits in (number.lstrip("0") for number in (*numbers, "".join(numbers)))
    return _DISTINCTIVE <= len(digits) < _UNIQUE_DIGITS and digits in "".join(numbers) and not is_whole


def is_distinctive(name: str) -> bool:
    return len("".join(_parts(name))) >= _DISTINCTIVE


def keys_of(value: str) -> list[str]:
    """An id and a value of another row are the same if they share one. Among so many, a part of one proves nothing."""
    parts = _parts(value[:_LONGEST_ID])
    numbers = _long_numbers(value) if sum(map(str.isdecimal, parts)) == 1 else []
    return [key for key in (_joined(parts), *numbers) if len(key) >= _DISTINCTIVE]


def shape_of(name: str) -> str:
    """MRN-0000 for MRN-4711, and Aa Aa for a name."""
    if any(map(str.isdecimal, name)):
        return re.sub(r"\d", "0", name)
    return re.sub(r"[^\W_]+", lambda word: "Aa" if word[0][0].isupper() else "a", name)


@lru_cache(maxsize=256)
def _parts(value: str) -> tuple[str, ...]:
    return tuple(_PART.findall(value.lower() if value.isascii() else fold(value)))


def _joined(parts: tuple[str, ...]) -> str:
    """A spreadsheet drops the zeros before a number."""
    return "".join(parts).lstrip("0")


def _long_numbers(value: str) -> list[str]:
    return _LONG_NUMBER.findall(" ".join(part.lstrip("0") for part in _parts(value)))
