"""The detector's scores against gold."""

from leakgauge.model.metrics.base import Interval, MetricsModel


class Score(MetricsModel):
    precision: float | None
    recall: float | None
    f1: float | None
    support: int

    @property
    def measures(self) -> dict[str, float | None]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}


class ScoreWithCounts(Score):
    true_positives: int
    false_positives: int
    false_negatives: int


class ClassificationReport(MetricsModel):
    micro: ScoreWithCounts
    macro: Score
    weighted: Score
    labels: dict[str, ScoreWithCounts]


class HiddenSpans(MetricsModel):
    spans: int
    hidden: float
    """A share of `spans`."""


class ConfusionCell(MetricsModel):
    """None stands for no entity."""

    gold: str | None
    predicted: str | None
    count: int


class ScoreIntervals(MetricsModel):
    precision: Interval | None
    recall: Interval | None
    f1: Interval | None
    hidden: Interval | None
    character_precision: Interval | None


class UncountedGold(MetricsModel):
    """Gold spans that are never missed, by label."""

    out_of_scope: dict[str, int]
    no_mask: dict[str, int]


class UnmappedLabels(MetricsModel):
    gold: list[str]
    predicted: list[str]


class MappingReport(MetricsModel):
    """The label that each side's names are scored as."""

    gold: dict[str, str]
    predicted: dict[str, str]
    aliases: dict[str, str]
    unmapped: UnmappedLabels
    policy: str = "standard"
    """It decides which names are known, and which gold is in scope."""


class Scores(ClassificationReport):
    records: int
    gold_spans: int
    hidden: float | None
    hidden_after_repair: float | None
    hidden_by_label: dict[str, HiddenSpans]
    precision: float | None
    """Over masked letters and digits. Entity precision is `micro.precision`."""
    token_level: ScoreWithCounts
    errors: dict[str, int]
    confusion: list[ConfusionCell]
    intervals: ScoreIntervals
    not_counted: UncountedGold
    mapping: MappingReport


class FileScores(Scores):
    """The scores of a file of predictions."""

    format_version: int
    rule: str
    ill_formed_tags: int
    warnings: list[str]
