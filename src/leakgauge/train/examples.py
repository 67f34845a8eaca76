"""A training example on its way from labelled text to the arrays that the model reads."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from leakgauge.detect.classifier.words import Window, Windower, Word
from leakgauge.model.labels import TREE

OUTSIDE = "O"
IGNORED = -100
"""The Trainer's label for a position that is not scored."""
NAME_PARTS = TREE["person"]
"""Unlike other children, these cut their parent's span in two."""

Ids = NDArray[np.int64]
_OPEN_ROWS = 64


class Piece(NamedTuple):
    """A text is held in pieces, so that rewriting one never moves another's label."""

    text: str
    labels: tuple[str, ...] = ()
    """Every label that would be right, the usual one first. Empty for plain text; with OUTSIDE, plain is right too."""

    @property
    def is_entity(self) -> bool:
        return bool(self.labels) and OUTSIDE not in self.labels


Example = list[Piece]


def text_of(example: Example) -> str:
    return "".join(piece.text for piece in example)


class Targets:
    """The model's tags. Each set of right tags is numbered as it is first met, and a word's target is that number."""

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


class LabelledWindow(NamedTuple):
    window: Window
    targets: list[int]
    """One for each word that the window decides."""


PackedRow = list[LabelledWindow]
"""Windows side by side in a row of one length, so that training spends nothing on padding."""


def label_windows(examples: Iterable[Example], windower: Windower, targets: Targets) -> Iterator[LabelledWindow]:
    for example in examples:
        windows = list(windower.windows(text_of(example)))
        numbers = targets.of_words(example, (word for window in windows for word in window.words))
        yield from (LabelledWindow(window, list(islice(numbers, len(window.words)))) for window in windows)


def pack(labelled_windows: Iterable[LabelledWindow], width: int) -> list[PackedRow]:
    """Each window goes into the fullest recent row that has room for it."""
    rows: list[PackedRow] = []
    room: dict[int, int] = {}
    for labelled in labelled_windows:
        size = len(labelled.window.tokens)
        index = min((one for one, left in room.items() if left >= size), key=room.__getitem__, default=len(rows))
        if index == len(rows):
            rows.append([])
        rows[index].append(labelled)
        room[index] = room.get(index, width) - size
        if len(room) > _OPEN_ROWS:
            del room[min(room, key=room.__getitem__)]
    return rows


def to_arrays(rows: Sequence[PackedRow], width: int) -> dict[str, NDArray[Any]]:
    """The model's inputs. Each window counts its own positions and attends only to itself, as if it were alone."""
    tokens, shapes, positions, owners = np.zeros((4, len(rows), width), np.int64)
    labels = np.full((len(rows), width), IGNORED)
    for index, row in enumerate(rows):
        start = 0
        for number, (window, targets) in enumerate(row, 1):
            place = index, slice(start, start + len(window.tokens))
            tokens[place], shapes[place], owners[place] = window.tokens, window.shapes, number
            positions[place] = range(len(window.tokens))
            labels[place][window.positions] = targets
            start += len(window.tokens)
    return {
        "input_ids": tokens,
        "token_type_ids": shapes,
        "position_ids": positions,
        "attention_mask": owners[:, None, :, None] == owners[:, None, None, :],
        "labels": labels,
    }
