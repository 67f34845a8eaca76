"""How good the surrogates of `substitute` are."""

from leakgauge.model.metrics.base import MetricsModel


class CheckCounts(MetricsModel):
    checked: int
    passed: int
    rate: float | None
    """None where nothing was checked."""


class CheckFailure(MetricsModel):
    step: str
    reason: str
    records: int


class JudgedSurrogates(MetricsModel):
    records: int
    checked: int
    passed: int
    rate: float | None
    problems: dict[str, int]


class SurrogateQuality(MetricsModel):
    records: int
    surrogates: int
    """Distinct within each record."""
    unchecked: int
    """The surrogates of which no rule could tell anything."""
    checks: dict[str, CheckCounts]
    by_label: dict[str, CheckCounts]
    """All checks of the label's surrogates."""
    llm: JudgedSurrogates | None
    """None unless an LLM judged some."""
    failures: list[CheckFailure]
    """Those of the checks themselves."""

    @property
    def warnings(self) -> list[str]:
        return [
            f"The step {one.step} left the surrogates of {one.records:,} of the records unchecked: "
            f"{one.reason.rstrip('.')}."
            for one in self.failures
        ]
