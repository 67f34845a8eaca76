"""A model's output tags, grouped by the label that they stand for."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from leakgauge.model.labels import canonical, root

Floats = NDArray[np.float32]

_TAG = re.compile(r"(?:([BIESLU])[-_])?(.+)", re.DOTALL)


class TagSet:
    """Reads IOB, BIOES and BILOU tags, and bare labels."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.outside = self.names.index("O")
        parts = [("", None) if name == "O" else _split(name) for name in names]
        self.labels = tuple(sorted({label for _, label in parts if label}))
        families = sorted(set(map(root, self.labels)))
        self._opens = np.array([prefix in ("B", "S", "U") for prefix, _ in parts])
        self._of_label = np.array([[label == one for _, label in parts] for one in self.labels], np.float32)
        self._in_family = np.array([[root(label) == one for label in self.labels] for one in families], np.float32)
        self._of_family = self._in_family @ self._of_label

    def of_labels(self, labels: Collection[str]) -> NDArray[np.bool_]:
        """For each tag, whether it stands for one of these labels."""
        return np.asarray(self._of_label[[label in labels for label in self.labels]].any(axis=0))

    def best_label(self, probabilities: Floats) -> str:
        """The likeliest label of the likeliest family, so that sibling labels pool their probability."""
        by_label = self._of_label @ probabilities
        return self.labels[int((by_label * self._in_family[(self._in_family @ by_label).argmax()]).argmax())]

    def families(self, rows: Floats) -> list[int]:
        """For each row of probabilities, a number for its likeliest family."""
        # `@` would start BLAS threads, which compete with the encoder's.
        return list(np.einsum("wt,ft->wf", rows, self._of_family).argmax(axis=1).tolist())

    def open_spans(self, rows: Floats) -> list[bool]:
        """For each row of the entity tags' probabilities, whether the word more likely starts one than continues it."""
        return list((2 * rows[:, self._opens].sum(axis=1) > rows.sum(axis=1)).tolist())


def _split(name: str) -> tuple[str, str | None]:
    match = _TAG.fullmatch(name)
    return (match[1] or "", canonical(match[2])) if match else ("", None)
