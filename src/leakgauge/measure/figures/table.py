"""The table of figures. An entry is a key of `metrics.json`, with its type and the `Figure` that makes it."""

from operator import attrgetter
from typing import Annotated, Any, Self

from pydantic import Field

from leakgauge.measure.figures.coverage import (
    COVERAGE,
    ENTITY_COVERAGE,
    RECORDS,
    VERIFIED_COVERAGE,
    CoverageDetails,
    RecordCounts,
)
from leakgauge.measure.figures.estimate import ESTIMATE, Estimate
from leakgauge.measure.figures.figure import Figure
from leakgauge.measure.figures.judge_quality import JUDGE_QUALITY, JudgeQuality
from leakgauge.measure.figures.judgements import RATINGS, VALIDITY, Rating, Validity
from leakgauge.measure.figures.known_values import KNOWN_VALUES, KnownValues
from leakgauge.measure.figures.languages import LANGUAGES, UNSUPPORTED_LANGUAGES
from leakgauge.measure.figures.masking import MASKING, Masking
from leakgauge.measure.figures.review import REVIEW, Review
from leakgauge.measure.figures.risk import Risk
from leakgauge.measure.figures.scores import SCORES, Scores
from leakgauge.measure.figures.surrogates import SURROGATES, SurrogateQuality
from leakgauge.measure.figures.unchanged import UNCHANGED_RECORDS, UnchangedRecords
from leakgauge.model.metrics import LanguageShares, MetricsModel

_SHOWN_FIRST = ("records", "estimate", "known_values", "unchanged", "masking")


class Figures(LanguageShares):
    """A new entry takes None as its default, so that stored metrics without it still open."""

    languages: Annotated[dict[str, float], LANGUAGES] = Field(default_factory=dict)
    unsupported_languages: Annotated[list[str], UNSUPPORTED_LANGUAGES] = Field(default_factory=list)
    records: Annotated[RecordCounts, RECORDS]
    estimate: Annotated[Estimate, ESTIMATE]
    entity_coverage: Annotated[float | None, ENTITY_COVERAGE]
    verified_coverage: Annotated[float | None, VERIFIED_COVERAGE]
    coverage: Annotated[CoverageDetails, COVERAGE]
    scores: Annotated[Scores | None, SCORES]
    judge_quality: Annotated[JudgeQuality | None, JUDGE_QUALITY]
    validity: Annotated[Validity | None, VALIDITY]
    ratings: Annotated[dict[str, Rating] | None, RATINGS]
    masking: Annotated[Masking, MASKING] = Masking()
    unchanged: Annotated[UnchangedRecords | None, UNCHANGED_RECORDS] = None
    known_values: Annotated[KnownValues | None, KNOWN_VALUES] = None
    surrogates: Annotated[SurrogateQuality | None, SURROGATES] = None
    review: Annotated[Review | None, REVIEW] = None
    risk: Risk = Risk()

    def value_of(self, name: str) -> Any:
        """Of a key of `FIGURES`."""
        return attrgetter(name)(self)

    def with_risk(self, **parts: MetricsModel | None) -> Self:
        """With the parts that were measured over the whole output, and not pooled from counts."""
        measured = {name: part for name, part in parts.items() if part}
        return self.model_copy(update={"risk": self.risk.model_copy(update=measured)})

    def measured(self) -> list[tuple[Figure[Any], Any]]:
        """Each figure that is not null, with its value."""
        return [(figure, value) for name, figure in FIGURES.items() if (value := self.value_of(name)) is not None]

    @property
    def figure_warnings(self) -> list[str]:
        own = [warning for figure, value in self.measured() for warning in figure.warnings(value)]
        return own + self.language_warnings

    @property
    def trends(self) -> dict[str, float | None]:
        shares = {trend.name: trend.share(value) for figure, value in self.measured() for trend in figure.trends}
        return dict.fromkeys(TRENDS) | shares

    @property
    def gold_leaks(self) -> int:
        """The scores count a failed record's gold as missed too, though it is in no output. The estimate does not."""
        return min(self.scores.missed, self.estimate.known_leaks) if self.scores else 0

    @property
    def f1(self) -> float | None:
        """The strict micro F1. None without gold."""
        return self.scores.micro.f1 if self.scores else None

    @property
    def hidden(self) -> float | None:
        """The share of gold spans that are masked entirely. None without gold."""
        return self.scores.hidden if self.scores else None

    @property
    def why_coverage_is_undefined(self) -> str:
        """For a run whose verified coverage is None."""
        return "the judge found no value to check" if self.records.judged else "no record was judged"


FIGURES: dict[str, Figure[Any]] = {
    name: Figures.model_fields[name].metadata[0] for name in (*_SHOWN_FIRST, *Figures.model_fields) if name != "risk"
} | {f"risk.{name}": field.metadata[0] for name, field in Risk.model_fields.items()}
"""By their paths, in the order in which they are shown."""
TRENDS = {trend.name: trend for figure in FIGURES.values() for trend in figure.trends}
WATCHED = {watched.name: watched for figure in FIGURES.values() for watched in figure.watched}
