"""The parts of `metrics.json` that are no figure: which run it is, what it did and what its gates say."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

Interval = Annotated[list[float], Field(min_length=2, max_length=2)]
"""The low and the high end, at 95%."""


class MetricsModel(BaseModel):
    """Fields are written in the order of their definition.

    Files from other versions must stay readable, so unknown keys are ignored, and a new field needs a default.
    """

    model_config = ConfigDict(frozen=True, extra="ignore", hide_input_in_errors=True)

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON types, for files and for the public interfaces."""
        return self.model_dump()


# Less may be a quotation, or a passage that was misread.
_MIN_SHARE_TO_WARN = 0.02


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
    has_text: bool = True
    """False for a table of typed and kept columns alone."""


class Hashes(MetricsModel):
    data: str | None
    settings: str
    judge: str
    scope: str
    detector: str | None
    input: str | None = None
    """Of the input's name, salted. None where it was not recorded."""
    originals: str | None = None
    """Of the texts and typed cells alone, in any order. None where it was not recorded."""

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


class PageFigures(MetricsModel):
    """Of the PDFs and pictures."""

    count: int
    read_by_ocr: int
    blanked_share: float
    """The mean over the pages."""


class Provenance(MetricsModel):
    format_version: int
    run: RunInfo
    setup: Setup
    hashes: Hashes
    warnings: list[str]
    skipped: list[SkippedInput] | None = None
    """None where they were not counted."""
    pages: PageFigures | None = None
    left_out: LeftOutColumns | None = None
    incremental: IncrementCounts | None = None

    @property
    def has_nothing_new(self) -> bool:
        return self.incremental is not None and not self.incremental.processed


class LlmUsage(MetricsModel):
    """One role's. Tokens and cost are None where a server left its usage out."""

    model: str
    requests: int
    cached: int
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None
    failures: dict[str, int]

    @property
    def tokens(self) -> int | None:
        if self.prompt_tokens is None or self.completion_tokens is None:
            return None
        return self.prompt_tokens + self.completion_tokens


class RetryCount(MetricsModel):
    step: str
    reason: str
    count: int


class BatchCounts(MetricsModel):
    computed: int
    cached: int


class Work(MetricsModel):
    llm: dict[str, LlmUsage]
    retries: list[RetryCount]
    batches: dict[str, BatchCounts]


class FailureGroup(MetricsModel):
    step: str
    reason: str
    records: int
    rows: list[int]
    """The first of the records' row numbers."""


class GateVerdict(MetricsModel):
    gate: str
    passed: bool | None
    """None when there was nothing to compare with yet."""
    figure: int | float | None
    limit: int | float | None
    detail: str
    """Any further line is an item of a list."""
    is_open: bool = False
    """It did not pass for lack of evidence: the figure's interval reaches both sides of the limit."""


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
    def is_open(self) -> bool:
        """Not passed, but only for lack of evidence."""
        return self.failed and all(verdict.is_open for verdict in self.failed_verdicts)

    @property
    def failed_verdicts(self) -> list[GateVerdict]:
        return [verdict for verdict in self.verdicts if verdict.passed is False]


class LanguageShares(MetricsModel):
    languages: dict[str, float] = Field(default_factory=dict)
    """The share of all characters, by ISO 639 code, the largest first. Code and very short records are in none."""
    unsupported_languages: list[str] = Field(default_factory=list)
    """Those of `languages` that the bundled rules and models do not fully cover. `und` is any that has no name here."""

    @property
    def unsupported_share(self) -> float | None:
        """None if no text has a language that can be told."""
        return sum((self.languages[code] for code in self.unsupported_languages), 0.0) if self.languages else None

    @property
    def language_warnings(self) -> list[str]:
        if (share := self.unsupported_share or 0) < _MIN_SHARE_TO_WARN:
            return []
        names = ", ".join("unidentified" if code == "und" else code for code in self.unsupported_languages[:5])
        return [
            f"{share:.0%} of the text is in a language that is not supported ({names}). "
            "The bundled detector and judge miss more there, so the figures may flatter it."
        ]
