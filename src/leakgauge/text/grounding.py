"""Finds where each listed value occurs in the original, and merges the values that are equal when folded."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from leakgauge.model.labels import OTHER, PARENT
from leakgauge.model.outcomes import Candidate
from leakgauge.text.normalization import FoldedText, fold, trim_punctuation
from leakgauge.text.search import Occurrence, locate


@dataclass(frozen=True)
class GroundedValue:
    folded: str
    candidate: Candidate
    lower_case: bool
    occurrences: list[Occurrence]
    """Empty for an invented value."""


def ground(text: FoldedText, candidates: Iterable[Candidate]) -> list[GroundedValue]:
    """One entry for each distinct value, in an order that does not depend on the candidates'."""
    folded = [(fold(candidate.value), candidate) for candidate in candidates]
    # A judge may quote a value with the punctuation around it; that does not make the value invented.
    trimmed = {value: trim_punctuation(value) for value, _ in folded}
    lower_case: dict[str, bool] = defaultdict(bool)
    for value, candidate in folded:
        for spelling in (value, trimmed[value]) if trimmed[value] else ():
            lower_case[spelling] |= candidate.value.islower()
    occurrences = locate(text, lower_case)

    groups: dict[str, list[Candidate]] = defaultdict(list)
    for value, candidate in folded:
        groups[value if value in occurrences else trimmed[value]].append(candidate)
    return [
        GroundedValue(value, min(group, key=_most_specific_first), lower_case[value], occurrences.get(value, []))
        for value, group in sorted(groups.items())
    ]


def _most_specific_first(candidate: Candidate) -> tuple[object, ...]:
    label = candidate.label
    return label == OTHER, label not in PARENT, label, candidate.reasoning, candidate.value
