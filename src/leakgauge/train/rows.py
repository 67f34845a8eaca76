"""Packs windows side by side into rows of one length, so that training spends nothing on padding."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from leakgauge.detect.classifier.words import Window, Windower
from leakgauge.train.pieces import Example, text_of
from leakgauge.train.targets import IGNORED, Targets

_OPEN_ROWS = 64


class LabelledWindow(NamedTuple):
    window: Window
    targets: list[int]
    """One for each word that the window decides."""


Row = list[LabelledWindow]


def label_windows(examples: Iterable[Example], windower: Windower, targets: Targets) -> Iterator[LabelledWindow]:
    for example in examples:
        windows = list(windower.windows(text_of(example)))
        numbers = targets.of_words(example, (word for window in windows for word in window.words))
        yield from (LabelledWindow(window, list(islice(numbers, len(window.words)))) for window in windows)


def pack(labelled_windows: Iterable[LabelledWindow], width: int) -> list[Row]:
    """Each window goes into the fullest recent row that has room for it."""
    rows: list[Row] = []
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


def to_arrays(rows: Sequence[Row], width: int) -> dict[str, NDArray[Any]]:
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
