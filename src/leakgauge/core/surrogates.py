"""A substituted value, and what a rule or an LLM made of its surrogate."""

from dataclasses import dataclass, field
from typing import Literal

from leakgauge.core.labels import root

Rule = Literal[
    "type",
    "gender",
    "form",
    "distinct_values",
    "name_parts",
    "name_and_email",
    "date_order",
    "date_intervals",
    "age_and_birth_date",
    "state_and_postcode",
]
SurrogateProblem = Literal["wrong_type", "wrong_gender", "wrong_form", "inconsistent"]
RULES_STEP, LLM_STEP = "check_surrogates", "judge_surrogates"


@dataclass(frozen=True, slots=True)
class Pair:
    label: str
    value: str = field(repr=False)
    surrogate: str = field(repr=False)
    day_first: bool | None = field(default=None, compare=False)
    """How a typed cell's column writes its dates."""

    @property
    def family(self) -> str:
        return root(self.label)


@dataclass(frozen=True, slots=True)
class SurrogateCheck:
    pair: Pair
    check: str
    """A rule, or an LLM's verdict."""
    passed: bool
    reasoning: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Surrogates:
    """Those of one record."""

    pairs: tuple[Pair, ...] = ()
    checks: tuple[SurrogateCheck, ...] = ()
    verdicts: tuple[SurrogateCheck, ...] | None = None
    """One for each pair. None unless an LLM judged them."""
    failure: tuple[str, str] | None = None
    """The step that broke, and why. It is no failure of the record, whose output and coverage stand."""
