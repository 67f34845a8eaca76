"""The ways to match known texts with published ones. In each matrix, a person has the same row and column."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from leakgauge.measure.figures.intervals import Floats

ATTACKERS = 5
_BALANCING_ROUNDS = 50
_SHARPNESS = 3
_TIE = 1e-9


class View(NamedTuple):
    """What an attacker has of one person, as words."""

    known: str
    stand_ins: str
    """The words that the anonymizer wrote into the known text."""
    target: str


def attack(views: Sequence[View]) -> Floats:
    """The scores of the attacker who does best, with a row for each target."""
    return max(_attackers(views), key=lambda scores: first_guesses(scores).sum())


def first_guesses(scores: Floats) -> Floats:
    """Each person's chance of being the first guess. Among equal scores, the attacker draws lots."""
    best = scores >= scores.max(axis=1, keepdims=True) - _TIE
    chances: Floats = best.diagonal() / best.sum(axis=1)
    return chances


def _attackers(views: Sequence[View]) -> Iterator[Floats]:
    targets = [view.target for view in views]
    plain = _cosines(targets, [view.known for view in views], rarity=1)
    yield plain
    yield plain.T
    known = [f"{view.known} {view.stand_ins}" for view in views]
    yield _balanced(_cosines(targets, known, rarity=1))
    # One name or pseudonym would drown among a hundred words that are shared by chance.
    users = Counter(word for text in known for word in set(text.split()))
    own_words = [" ".join(word for word in text.split() if users[word] == 1) for text in known]
    yield _balanced(_cosines(targets, own_words, rarity=2))
    yield _balanced(_cosines(targets, [view.stand_ins for view in views], rarity=2))


def _cosines(targets: Sequence[str], known: Sequence[str], rarity: float) -> Floats:
    """TF-IDF with sublinear counts, and with the inverse frequency to the power of `rarity`."""
    weights = _count_words([*targets, *known])
    texts_with_word = np.bincount(weights.indices)[weights.indices]
    weights.data = (1 + np.log(weights.data)) * (1 + np.log((1 + weights.shape[0]) / (1 + texts_with_word))) ** rarity
    weights.data /= np.repeat(np.sqrt(weights.power(2).sum(axis=1)), np.diff(weights.indptr))
    cosines: Floats = (weights[: len(targets)] @ weights[len(targets) :].T).toarray()
    return cosines


def _count_words(texts: Iterable[str]) -> Any:
    from scipy.sparse import csr_array

    numbers: dict[str, int] = {}
    counts, columns, ends = array("d"), array("i"), [0]
    for text in texts:
        words = Counter(text.split())
        counts.extend(words.values())
        columns.extend(numbers.setdefault(word, len(numbers)) for word in words)
        ends.append(len(counts))
    return csr_array((counts, columns, ends), shape=(len(ends) - 1, len(numbers) + 1))


def _balanced(cosines: Floats) -> Floats:
    """Sinkhorn's scaling. Each person has one target, so one who resembles everybody is not guessed every time."""
    best = float(cosines.max(axis=1).mean()) or 1
    spread = max(float(cosines.std()), best / 10, float(cosines.max()) / 100)
    odds: Floats = np.exp(_SHARPNESS * (cosines - cosines.max()) / spread)
    rows = columns = np.ones(len(odds))
    for _ in range(_BALANCING_ROUNDS):
        columns = 1 / (rows @ odds)
        rows = 1 / (odds @ columns)
    odds *= np.outer(rows, columns)
    return odds
