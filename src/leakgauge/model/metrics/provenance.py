"""Which run the figures are from, and what they were measured with."""

from datetime import datetime

from pydantic import Field

from leakgauge.model.metrics.base import MetricsModel


class RunInfo(MetricsModel):
    id: str
    started_at: str
    """ISO 8601."""
    flow: str
    series: str
    version: str

    @property
    def start_timestamp(self) -> float:
        return datetime.fromisoformat(self.started_at).timestamp()


class Setup(MetricsModel):
    detector: str | None
    strategy: str
    repair: bool
    labels: list[str] | None
    judges: list[str]
    judge_sample: float | None
    matching: str
    strict_entity_protection: bool
    policy: str = "standard"
    undetectable_labels: list[str] = Field(default=[])
    """The policy's labels that the detector does not know."""
    unjudged_labels: list[str] = Field(default=[])
    """The policy's labels of which the judge can see no leak."""


class Hashes(MetricsModel):
    data: str | None
    settings: str
    judge: str
    scope: str
    detector: str | None
    input: str | None = None
    """Of the input's name, salted. None in runs from before it was recorded."""
    originals: str | None = None
    """Of the texts and typed cells alone, in any order. None in runs from before it was recorded."""

    def why_incomparable(self, other: "Hashes") -> str | None:
        """Figures mean the same only under the same judge and scope."""
        same = {"judges": self.judge == other.judge, "scopes": self.scope == other.scope}
        differing = [name for name in same if not same[name]]
        return f"the runs have different {' and '.join(differing)}" if differing else None

    def comparable_with(self, other: "Hashes") -> bool:
        return self.why_incomparable(other) is None


class SkippedInput(MetricsModel):
    """Parts of the input that became no record."""

    reason: str
    unit: str
    count: int


class LeftOutColumns(MetricsModel):
    """Columns and paths that have no role, and so are missing from the output."""

    count: int
    shown: list[str]
    """A quoted name, or a column's number where its name could be someone's."""

    @property
    def sentence(self) -> str:
        others = self.count - len(self.shown)
        listed = ", ".join([*self.shown, *[f"and {others:,} more"] * bool(others)])
        columns = listed if self.shown else f"{others:,} column{'s' * (others > 1)}"
        return f"{columns}. To have one, give it to --keep, --text-column or --column."


class IncrementCounts(MetricsModel):
    """The input's rows against the series' last finished run. The figures cover the first three kinds only."""

    new: int = 0
    changed: int = 0
    retried: int = 0
    unchanged: int = 0
    deleted: int = 0
    restarted: str | None = None
    """Why every row counts as new, although the series has run before."""

    @property
    def processed(self) -> int:
        return self.new + self.changed + self.retried


class Provenance(MetricsModel):
    format_version: int
    run: RunInfo
    setup: Setup
    hashes: Hashes
    warnings: list[str]
    skipped: list[SkippedInput] | None = None
    """None in a run of the first release, which did not count them."""
    left_out: LeftOutColumns | None = None
    incremental: IncrementCounts | None = None

    @property
    def has_nothing_new(self) -> bool:
        return self.incremental is not None and not self.incremental.processed
