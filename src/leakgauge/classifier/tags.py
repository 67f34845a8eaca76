"""A model's output tags, grouped by the label that they stand for."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from leakgauge.labels import canonical, root

Floats = NDArray[np.float32]

_TAG = re.compile(r"(?:([BIESLU])[-_])?(.+)", re.DOTALL)


class TagSet:
    """Reads IOB, BIOES and BILOU tags, and bare labels."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.outside = self.names.index("O")
        parts = [("", None) if name == "O" else _split(name) for name in names]
        self.labels = tuple(sorted({label for _, label in parts if label}))
        self._opens = np.array([prefix in ("B", "S", "U") for prefix, _ in parts])
        self._of_label = np.array([[label == one for _, label in parts] for one in self.labels])
        self._kin = np.array([[root(one) == root(other) for other in self.labels] for one in self.labels])

    def best_label(self, probabilities: Floats) -> str:
        """The likeliest label of the likeliest family, so that a split vote among siblings does not lose."""
        by_label = (self._of_label * probabilities).sum(axis=1)
        by_family = (self._kin * by_label).sum(axis=1)
        return self.labels[int((by_label * self._kin[by_family.argmax()]).argmax())]

    def opens_span(self, probabilities: Floats) -> bool:
        return bool(2 * probabilities[self._opens].sum() > 1 - probabilities[self.outside])


def _split(name: str) -> tuple[str, str | None]:
    match = _TAG.fullmatch(name)
    return (match[1] or "", canonical(match[2])) if match else ("", None)
