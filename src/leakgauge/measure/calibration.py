"""What turns the bundled models' scores into probabilities and an estimate. benchmarks/calibrate.py fits it."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from leakgauge.model.labels import is_direct, root

CALIBRATION_FILE = Path(__file__).with_name("calibration.json")
Part = Literal["direct", "indirect"]
PARTS: tuple[Part, ...] = ("direct", "indirect")
_LOWEST_SCORE = 0.005
_KINDS = ("organization", "date", "location")


class Signals(NamedTuple):
    """What speaks for a leak at one place."""

    judge: float
    detector: float | None
    """None where the bundled detector did not read the text."""
    beside_mask: bool
    label: str
    mentions: int
    """How often the models scored the same words in this record. What recurs is often a party's role or a court."""

    @property
    def direct(self) -> bool:
        return is_direct(self.label)

    def features(self) -> list[float]:
        kinds = [root(self.label) == kind for kind in _KINDS]
        scores = [self.judge] if self.detector is None else [self.judge, self.detector]
        return [1.0, self.beside_mask, self.direct, *kinds, math.log(self.mentions), *map(logit, scores)]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class LeakRate(_Frozen):
    scale: float
    """True leaks for each one that the doubts' probabilities add up to."""
    unseen: float
    """Leaks that no model suspects, for each identifier that is seen."""


class Margin(NamedTuple):
    """The method's own error on each side of the estimate, as an angle: the arcsine of a share's square root."""

    below: float = 0
    above: float = 0

    def widened(self, factor: float) -> "Margin":
        return Margin(self.below * factor, self.above * factor)


class Correction(_Frozen):
    rates: dict[Part, LeakRate]
    margins: dict[Part | Literal["all"], Margin]


class Calibration(Correction):
    format_version: Literal[2] = 2
    judge_weights: list[float]
    joint_weights: list[float]
    """Logistic regressions over `Signals.features`, without and with the detector's score."""
    own_strict: Correction
    """For the bundled detector's output under `strict`, where the judge tends to miss the facts that it missed."""
    faint_share: float
    """The highest share of the evidence that was faint doubt, in any text that calibrated this."""

    def for_own_strict_output(self) -> "Calibration":
        return self.model_copy(update=dict(self.own_strict))

    def probability(self, signals: Signals) -> float:
        weights = self.judge_weights if signals.detector is None else self.joint_weights
        return logistic(weights, signals.features())


@cache
def bundled_calibration() -> Calibration:
    return Calibration.model_validate_json(CALIBRATION_FILE.read_bytes())


def logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-sum(weight * value for weight, value in zip(weights, features, strict=True))))


def logit(score: float) -> float:
    score = min(max(score, _LOWEST_SCORE), 1 - _LOWEST_SCORE)
    return math.log(score / (1 - score))
