"""A whole `metrics.json`: of one output, or of an audit that ranks several."""

from collections.abc import Mapping

from leakgauge.model.metrics.base import MetricsModel
from leakgauge.model.metrics.figures import Figures
from leakgauge.model.metrics.gates import Gates
from leakgauge.model.metrics.provenance import Provenance
from leakgauge.model.metrics.work import Work


class FailureGroup(MetricsModel):
    step: str
    reason: str
    records: int
    rows: list[int]
    """The first of the records' row numbers."""


# Pydantic takes the last base's fields first, so the file begins with the provenance.
class RunMetrics(Work, Figures, Provenance):
    failures: list[FailureGroup]
    gates: Gates

    @property
    def outputs(self) -> dict[str, "RunMetrics"]:
        """As in `RankedMetrics`. A single output has an empty name."""
        return {"": self}

    @property
    def has_failures(self) -> bool:
        return bool(self.failures)


class RankedOutput(MetricsModel):
    rank: int
    output: str
    verified_coverage: float | None
    entity_coverage: float | None
    leaked: int | None
    unjudged: int
    """Failed records too."""
    hidden: float | None
    precision: float | None
    f1: float | None
    estimated_hidden: float | None = None
    masked_share: float | None = None


class RankedMetrics(Provenance):
    ranking: list[RankedOutput]
    gates: Gates
    outputs: dict[str, RunMetrics]

    @property
    def has_failures(self) -> bool:
        return any(output.has_failures for output in self.outputs.values())


Metrics = RunMetrics | RankedMetrics


def parse_metrics(stored: Mapping[str, object]) -> Metrics:
    return RankedMetrics.model_validate(stored) if "ranking" in stored else RunMetrics.model_validate(stored)
