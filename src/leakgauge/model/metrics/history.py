"""What `leakgauge history` and `leakgauge compare` report."""

from leakgauge.model.metrics.base import Interval, MetricsModel
from leakgauge.model.metrics.estimate import Estimate


class RunHeadline(MetricsModel):
    id: str
    started_at: str
    series: str
    records: int
    entity_coverage: float | None
    verified_coverage: float | None
    f1: float | None
    hidden: float | None
    passed: bool | None
    estimate: Estimate | None = None


class Change(MetricsModel):
    figure: str
    label: str | None
    """None for an overall figure."""
    before: int | float
    after: int | float
    interval: Interval | None
    p_value: float | None
    regressed: bool


class Comparison(MetricsModel):
    baseline: str
    run: str
    paired: bool
    declined: str | None
    """Why the runs were not compared."""
    regressed: bool | None
    changes: list[Change]
    across_upgrade: bool = False
    """An upgrade changed the embedded judge, so coverage is left out."""

    @property
    def regressions(self) -> list[Change]:
        return [change for change in self.changes if change.regressed]
