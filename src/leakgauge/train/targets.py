"""The model's tags, and for each word the set of them that would be right."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from leakgauge.detect.classifier.words import Word
from leakgauge.model.labels import TREE
from leakgauge.train.pieces import OUTSIDE, Example

IGNORED = -100
NAME_PARTS = TREE["person"]
"""Unlike other children, these cut their parent's span in two."""

Ids = NDArray[np.int64]


class Targets:
    """Numbers each set of right tags as it is first met. A word's target is such a number."""

    def __init__(self, labels: Iterable[str]) -> None:
        self.tags = (OUTSIDE, *(f"{prefix}-{label}" for label in sorted(labels) for prefix in "BI"))
        self._numbers: dict[tuple[tuple[str, ...], bool], int] = {}
        self._primary: list[int] = []
        self._allowed: list[list[bool]] = []

    @property
    def allowed(self) -> NDArray[np.bool_]:
        """One row for each target, one column for each tag."""
        return np.array(self._allowed)

    def of_words(self, example: Example, words: Iterable[Word]) -> Iterator[int]:
        """A word that straddles pieces belongs to the first entity among them."""
        ends = list(accumulate(len(piece.text) for piece in example))
        index, previous = 0, None
        for word in words:
            while ends[index] <= word.start:
                index += 1
            owner = index
            while not example[owner].is_entity and ends[owner] < word.end:
                owner += 1
            if not example[owner].labels:
                owner = index
            yield self._number(example[owner].labels, opens=owner != previous)
            previous = owner

    def tags_for_scoring(self, predicted: Ids, targets: Ids) -> tuple[Ids, Ids]:
        """Predicted and gold tags for scoring. Any right tag counts as the usual one: `city` for a gold `location`."""
        scored = targets != IGNORED
        known = np.where(scored, targets, 0)
        gold = np.array(self._primary)[known]
        right = self.allowed[known, np.where(scored, predicted, 0)]
        return np.where(right | ~scored, gold, predicted), np.where(scored, gold, IGNORED)

    def _number(self, labels: tuple[str, ...], opens: bool) -> int:
        key = (labels, opens)
        if key not in self._numbers:
            if not labels or OUTSIDE in labels:
                right = [OUTSIDE, *(f"{prefix}-{label}" for label in labels for prefix in "BI")]
            else:
                right = [f"{'B' if opens else 'I'}-{label}" for label in labels]
                right += [f"B-{label}" for label in labels[1:] if label in NAME_PARTS]
            self._numbers[key] = len(self._primary)
            self._primary.append(self.tags.index(right[0]))
            self._allowed.append([tag in right for tag in self.tags])
        return self._numbers[key]
