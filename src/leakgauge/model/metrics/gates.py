"""What the gates say about a run."""

from collections.abc import Iterable
from typing import Self

from leakgauge.model.metrics.base import MetricsModel


class GateVerdict(MetricsModel):
    gate: str
    passed: bool | None
    """None when there was nothing to compare with yet."""
    figure: int | float | None
    limit: int | float | None
    detail: str
    """Any further line is an item of a list."""


class Gates(MetricsModel):
    passed: bool | None
    """None when no gate was set, or none had anything to check."""
    verdicts: list[GateVerdict]

    @classmethod
    def from_verdicts(cls, verdicts: Iterable[GateVerdict]) -> Self:
        verdicts = list(verdicts)
        decided = [verdict.passed for verdict in verdicts if verdict.passed is not None]
        return cls(passed=all(decided) if decided else None, verdicts=verdicts)

    @property
    def failed(self) -> bool:
        return self.passed is False

    @property
    def failed_verdicts(self) -> list[GateVerdict]:
        return [verdict for verdict in self.verdicts if verdict.passed is False]
