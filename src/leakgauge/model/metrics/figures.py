"""The figures that follow from a run's counts."""

from leakgauge.model.metrics.base import Interval, MetricsModel
from leakgauge.model.metrics.estimate import Estimate
from leakgauge.model.metrics.known_values import KnownValues
from leakgauge.model.metrics.languages import LanguageShares
from leakgauge.model.metrics.masking import Masking, RemainingLeaks, UnchangedRecords
from leakgauge.model.metrics.scores import Scores
from leakgauge.model.metrics.surrogates import SurrogateQuality


class RecordCounts(MetricsModel):
    total: int
    judged: int
    unjudged: int
    failed: int
    not_sampled: int
    needs_human_review: int
    labelled: int

    @property
    def failed_or_unjudged(self) -> int:
        return self.failed + self.unjudged

    @property
    def warnings(self) -> list[str]:
        if self.not_sampled and not (self.judged or self.unjudged):
            return ["The judged sample is empty, so no record was checked for leaks: raise --judge-sample."]
        return []


class CoverageCounts(MetricsModel):
    final: int
    covered: int
    leaked: int
    invented: int
    records_with_leaks: int


class CoverageIntervals(MetricsModel):
    entity_coverage: Interval | None
    verified_coverage: Interval | None


class LabelCoverage(MetricsModel):
    detected: int
    covered: int
    leaked: int
    verified_coverage: float | None


class RepairCounts(MetricsModel):
    records: int
    total: int


class CoverageDetails(MetricsModel):
    counts: CoverageCounts
    intervals: CoverageIntervals
    ways_covered: dict[str, int]
    invented_share: float | None
    by_label: dict[str, LabelCoverage]
    repairs: RepairCounts
    caveat: str
    remaining: RemainingLeaks | None = None
    """None only in the files of a release that did not count them."""

    @property
    def remaining_leaks(self) -> RemainingLeaks:
        """Without a count, every leak is taken to remain."""
        by_label = {label: row.leaked for label, row in self.by_label.items() if row.leaked}
        return self.remaining or RemainingLeaks(records=self.counts.records_with_leaks, by_label=by_label)

    @property
    def repaired(self) -> int:
        """The leaks that were masked after coverage was measured."""
        return self.counts.leaked - self.remaining_leaks.total


class JudgeIntervals(MetricsModel):
    leaks_found: Interval | None
    flag_precision: Interval | None


class CorrectedCoverage(MetricsModel):
    coverage: float
    interval: Interval


class JudgeQuality(MetricsModel):
    """Over the records that are both labelled and judged."""

    records: int
    leaks: int
    leaks_found: float | None
    flags: int
    flag_precision: float | None
    estimated_coverage: float | None
    true_coverage: float | None
    intervals: JudgeIntervals
    corrected: CorrectedCoverage | None


class Validity(MetricsModel):
    records: int
    detections: int
    valid_share: float | None
    problems: dict[str, int]


class Rating(MetricsModel):
    records: int
    mean: float
    counts: dict[str, int]


class Figures(LanguageShares):
    records: RecordCounts
    estimate: Estimate | None = None
    """None only in the files of a release that made none."""
    entity_coverage: float | None
    verified_coverage: float | None
    coverage: CoverageDetails
    scores: Scores | None
    judge_quality: JudgeQuality | None
    validity: Validity | None
    ratings: dict[str, Rating] | None
    masking: Masking = Masking()
    unchanged: UnchangedRecords | None = None
    """None only in the files of a release that did not count them."""
    known_values: KnownValues | None = None
    """None without typed columns."""
    surrogates: SurrogateQuality | None = None
    """None unless the run substitutes."""

    @property
    def surrogate_warnings(self) -> list[str]:
        return self.surrogates.warnings if self.surrogates else []

    @property
    def estimated_hidden(self) -> float | None:
        return self.estimate.hidden if self.estimate else None

    @property
    def estimated_interval(self) -> Interval | None:
        return self.estimate.interval if self.estimate else None

    @property
    def known_leaks(self) -> int:
        """Those that gold, a known value or a reviewer shows in the file that will be shared."""
        return self.estimate.known_leaks if self.estimate else self.gold_leaks

    @property
    def gold_leaks(self) -> int:
        """The scores count a failed record's gold as missed too, though it is in no output. The estimate does not."""
        if not self.scores or self.scores.hidden_after_repair is None:
            return 0
        missed = round(self.scores.gold_spans * (1 - self.scores.hidden_after_repair))
        return min(missed, self.estimate.known_leaks) if self.estimate else missed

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
