"""Run the attack on a whole output, and name the words that gave people away."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from leakgauge.measure.figures.intervals import TAIL, Floats
from leakgauge.measure.figures.linkage import HIGH_RATE, Linkage
from leakgauge.measure.linkage.attackers import ATTACKERS, View, attack, first_guesses
from leakgauge.measure.linkage.sample import FEWEST_WORDS, Person, Text, sample_people
from leakgauge.model.metrics import MetricsModel
from leakgauge.model.outcomes import Outcome

_FEWEST_PEOPLE = 20
_WORDS_LISTED = 20
# A word that more of the people use is the language of the data, and masking it would do more harm than good.
_RARE_SHARE, _RARE_COUNT = 0.02, 3


@dataclass(frozen=True, slots=True)
class AtRisk:
    """A person who was the attacker's first guess, alone or tied with a few others."""

    rows: tuple[int, ...]
    lead: float
    """How far the second guess lay behind, from 0 to 1."""
    words: tuple[str, ...] = field(repr=False)
    stand_ins: tuple[str, ...] = field(repr=False)
    """The pseudonyms and surrogates that recur."""


class Attack(MetricsModel):
    """Only `linkage` may be shared."""

    linkage: Linkage
    at_risk: tuple[AtRisk, ...] = ()
    """The most exposed first."""

    @classmethod
    def failed(cls, cause: str) -> Self:
        return cls(linkage=Linkage(reason=f"the attack failed ({cause.rstrip('.')})", failed=True))


def link_people(outcomes: Iterable[Outcome], *, is_audit: bool = False) -> Attack:
    people = sample_people(outcomes, is_audit=is_audit)
    if (count := len(people)) < _FEWEST_PEOPLE:
        needed = f"{_FEWEST_PEOPLE} people or records with {FEWEST_WORDS} words each"
        return Attack(linkage=Linkage(people=count, reason=f"the attack needs {needed}, and the output has {count}"))
    before = attack([View(one.known.original, "", one.target.original) for one in people])
    # Whoever holds an original can find its anonymized twin, and read off what stands for each name.
    views = [View(one.known.original, _stand_ins(one.known), one.target.published) for one in people]
    scores = attack(views)
    guesses = first_guesses(scores)
    linkage = Linkage(
        rate=_share(guesses),
        interval=_interval(_share(guesses) * count, count),
        before=_share(first_guesses(before)),
        chance=1 / count,
        people=count,
        has_subjects=any(one.is_subject for one in people),
    )
    picked = np.flatnonzero(guesses >= HIGH_RATE)  # so that a high rate always comes with a list
    at_risk = sorted(_at_risk(people, views, scores, picked), key=lambda one: -one.lead)
    return Attack(linkage=linkage, at_risk=tuple(at_risk))


def _stand_ins(text: Text) -> str:
    """A surrogate's word may be in the original by chance, so it counts as often as it was added."""
    return " ".join((Counter(text.published.split()) - Counter(text.original.split())).elements())


def _share(guesses: Floats) -> float:
    return round(float(guesses.mean()), 12)


def _interval(hits: float, people: int) -> list[float]:
    """Clopper and Pearson's. The best of several attackers was partly lucky, so they share the lower tail."""
    from scipy.special import betaincinv

    low = betaincinv(hits, people - hits + 1, TAIL / ATTACKERS) if hits else 0
    high = betaincinv(hits + 1, people - hits, 1 - TAIL) if hits < people else 1
    return [float(low), float(high)]


def _at_risk(
    people: Sequence[Person], views: Sequence[View], scores: Floats, picked: NDArray[np.intp]
) -> Iterator[AtRisk]:
    users = Counter(word for view in views for word in set(" ".join(view).split()))
    most_users = max(_RARE_COUNT, _RARE_SHARE * len(people))
    for number in picked.tolist():
        known, stand_ins, target = (Counter(text.split()) for text in views[number])
        shared = (known + stand_ins) & target
        rare = sorted((word for word in shared if users[word] <= most_users), key=lambda one: -shared[one] / users[one])
        second, first = np.partition(scores[number], -2)[-2:]
        yield AtRisk(
            people[number].rows,
            round(float(1 - second / first), 4),
            words=tuple(word for word in rare if word in known and len(word) > 1)[:_WORDS_LISTED],
            stand_ins=tuple(word for word in rare if word not in known)[:_WORDS_LISTED],
        )
