"""Which strategy hides which label."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, model_validator

from leakgauge.anonymize.columns import ColumnSettings
from leakgauge.anonymize.strategies import (
    STRATEGY_NAMES,
    Generalize,
    Redact,
    ReplaceStrategy,
    Rewrite,
    Strategy,
    Substitute,
)
from leakgauge.model import labels
from leakgauge.model.policies import POLICIES, STANDARD
from leakgauge.model.settings import REPLACING, Option


class StrategySettings(ColumnSettings):
    """The run's strategy, and other strategies for single labels."""

    strategy: Annotated[
        Strategy,
        Option("Anonymizing", commands=REPLACING, value_type=str, choices=STRATEGY_NAMES, form_title="Strategy"),
    ] = Redact()
    """How to hide values. The default is the policy's strategy, or else redact (placeholder in the HTTP service)."""
    label_strategies: dict[str, ReplaceStrategy] = Field(default_factory=dict)
    """Another strategy for some labels. A label without one takes its parent's."""
    strict_entity_protection: Annotated[bool, Option("Anonymizing")] = False
    """With the strategy rewrite, also count indirect identifiers as leaks."""
    repair: Annotated[bool, Option("Anonymizing", commands=("run", "preview"))] = False
    """Also mask the leaks that the judge finds."""

    @model_validator(mode="before")
    @classmethod
    def _default_to_the_policys_strategy(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            return given
        policy = POLICIES.get(str(given.get("policy")), STANDARD)
        return {"strategy": policy.strategy, **given} if policy.strategy else given

    @model_validator(mode="after")
    def _check_label_strategies(self) -> Self:
        if len(self._by_label()) < len(self.label_strategies):
            raise ValueError("label_strategies names one label twice, under different names")
        if self.rewrites and self.reveals_values:
            raise ValueError("annotate keeps the values, so it cannot be combined with rewrite")
        return self

    @property
    def rewrites(self) -> bool:
        return isinstance(self.strategy, Rewrite)

    @property
    def strict(self) -> bool:
        return self.strict_entity_protection and self.rewrites

    @property
    def repairs(self) -> bool:
        """Whether the repair step runs. The rewrite step does its own repairs."""
        return self.repair and not self.rewrites

    @property
    def replace_strategies(self) -> tuple[ReplaceStrategy, ...]:
        """Every strategy that may be applied to a span, the default first."""
        default = self.strategy.replace if isinstance(self.strategy, Rewrite) else self.strategy
        of_columns = (one.strategy for one in self.columns.values() if one.strategy)
        return tuple(map(self._within_policy, (default, *self.label_strategies.values(), *of_columns)))

    @property
    def needs_key(self) -> bool:
        return bool(self.subject_column) or any(one.needs_key for one in self.replace_strategies)

    @property
    def reveals_values(self) -> bool:
        return any(one.reveals_values for one in self.replace_strategies)

    @property
    def substitutes(self) -> bool:
        """Whether the output holds surrogates in known places. A rewrite moves them."""
        return not self.rewrites and any(isinstance(one, Substitute) for one in self.replace_strategies)

    @property
    def generalizes(self) -> bool:
        return any(isinstance(one, Generalize) for one in self.replace_strategies)

    def strategy_for(self, label: str) -> ReplaceStrategy:
        """What replaces a span with this canonical label; in rewrite mode, before the model sees the text."""
        chosen = self._by_label()
        return chosen.get(label) or chosen.get(labels.root(label)) or self.replace_strategies[0]

    @property
    def column_strategies(self) -> dict[str, ReplaceStrategy]:
        """Of the typed columns that have their own."""
        return {name: self._within_policy(one.strategy) for name, one in self.columns.items() if one.strategy}

    def _by_label(self) -> dict[str, ReplaceStrategy]:
        return {
            labels.canonical(name, self._aliases): self._within_policy(one)
            for name, one in self.label_strategies.items()
        }

    def _within_policy(self, strategy: ReplaceStrategy) -> ReplaceStrategy:
        # `policy` is a field of DetectorSettings, with which the run's settings combine this model.
        if isinstance(strategy, Generalize) and POLICIES[getattr(self, "policy", STANDARD.name)].safe_harbor:
            return strategy.model_copy(update={"safe_harbor": True})
        return strategy
