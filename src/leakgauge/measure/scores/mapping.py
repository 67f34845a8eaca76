"""Which gold and predicted labels count as the same."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from leakgauge.formats.gold.labels import is_numbered
from leakgauge.model.labels import TREE, canonical, resolve, root
from leakgauge.model.metrics import MetricsModel
from leakgauge.model.policies import STANDARD, Policy


class UnmappedLabels(MetricsModel):
    gold: list[str]
    predicted: list[str]


class MappingReport(MetricsModel):
    """The label that each side's names are scored as."""

    gold: dict[str, str]
    predicted: dict[str, str]
    aliases: dict[str, str]
    unmapped: UnmappedLabels
    policy: str = "standard"
    """It decides which names are known, and which gold is in scope."""


@dataclass(frozen=True)
class LabelMapping:
    """Each side's label names, and the label that each is scored as."""

    gold: Mapping[str, str]
    predicted: Mapping[str, str]
    aliases: Mapping[str, str]
    policy: Policy = STANDARD

    @classmethod
    def between(
        cls,
        gold_labels: Iterable[str],
        predicted_labels: Iterable[str],
        aliases: Mapping[str, str] | None = None,
        policy: Policy = STANDARD,
    ) -> Self:
        """Score at the finest level that both sides can express."""
        aliases = dict(sorted((aliases or {}).items()))
        gold = {name: policy.own_name(canonical(name, aliases)) or name for name in sorted(set(gold_labels))}
        predicted = {name: policy.own_name(canonical(name, aliases)) or name for name in sorted(set(predicted_labels))}
        scored_as_parent = _known_only_by_parent(gold, predicted) | _known_only_by_parent(predicted, gold)

        scored = {}
        for name, kind in (gold | predicted).items():
            if root(kind) in scored_as_parent:
                scored[name] = root(kind)
            elif kind not in map(canonical, aliases.values()) and _split_on_both_sides(kind, gold, predicted):
                scored[name] = _snake_case(name)
            else:
                scored[name] = kind
        if not aliases and len(set(scored.values())) == len(scored):
            scored = {name: name for name in scored}  # nothing needs translating, so the files' own names stay
        return cls({name: scored[name] for name in gold}, {name: scored[name] for name in predicted}, aliases, policy)

    def canonical_label(self, name: str) -> str:
        """The name's own place in the label tree, whatever the other side holds."""
        return canonical(name, self.aliases) or name

    def gold_has(self, name: str) -> bool:
        """Whether the gold marks this kind of value anywhere: by its label, its parent, or all of its children."""
        kind, kinds = self._kind(name), self._gold_kinds
        return kind in kinds or root(kind) in kinds or kinds.issuperset(TREE.get(kind) or [kind])

    @cached_property
    def _gold_kinds(self) -> frozenset[str]:
        return frozenset(map(self._kind, self.gold))

    def _kind(self, name: str) -> str:
        return self.policy.own_name(self.canonical_label(name))

    def scored_as(self, name: str) -> str:
        return self.gold.get(name) or self.predicted.get(name) or self.canonical_label(name)

    def describe(self) -> MappingReport:
        """It holds the whole mapping, so it serves as a cache key too."""
        return MappingReport(
            gold=dict(self.gold),
            predicted=dict(self.predicted),
            aliases=dict(self.aliases),
            policy=self.policy.name,
            unmapped=UnmappedLabels(
                gold=self._unmapped(self.gold, self.predicted), predicted=self._unmapped(self.predicted, self.gold)
            ),
        )

    def _unmapped(self, side: Mapping[str, str], other: Mapping[str, str]) -> list[str]:
        """Names unknown to the tree, the policy, the aliases and the other side. They are scored as themselves."""
        return [name for name in side if not self._is_known(name) and side[name] not in other.values()]

    def _is_known(self, name: str) -> bool:
        return (
            bool(resolve(name, self.aliases)) or self.policy.own_name(self.canonical_label(name)) in self.policy.facts
        )


def numbered_label_warnings(mapping: MappingReport) -> list[str]:
    if not any(map(is_numbered, (*mapping.gold, *mapping.predicted))):
        return []
    return [
        "An unknown label may be a value, so it is shown as label_1, label_2 and so on, in the order of the input. "
        "To keep or map its name, give it as the file spells it in label_aliases, or to `score` with --map NAME=label."
    ]


def _known_only_by_parent(side: Mapping[str, str], other: Mapping[str, str]) -> set[str]:
    """The families in which `side` names a child, where `other` has just the parent."""
    known = set(other.values())
    return {root(kind) for kind in side.values() if kind not in known and root(kind) in known}


def _split_on_both_sides(kind: str, gold: Mapping[str, str], predicted: Mapping[str, str]) -> bool:
    """Whether the gold splits one kind, as WNUT does into `group` and `corporation`, and the predictions follow."""
    gold_names, predicted_names = (
        {_snake_case(name) for name in side if side[name] == kind} for side in (gold, predicted)
    )
    follows = predicted_names <= gold_names if predicted_names else predicted.keys() <= gold.keys()
    return len(gold_names) > 1 and follows and predicted_names != {kind}


def _snake_case(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")
