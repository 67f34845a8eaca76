"""Precision, recall and F1 from counts that add up across batches."""

from collections.abc import Mapping
from typing import NamedTuple

from leakgauge.model.metrics import MetricsModel
from leakgauge.model.outcomes import ratio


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


class MatchCounts(NamedTuple):
    support: int
    predicted: int
    correct: int


def score_counts(counts: MatchCounts) -> ScoreWithCounts:
    support, predicted, correct = counts
    return ScoreWithCounts(
        precision=ratio(correct, predicted),
        recall=ratio(correct, support),
        f1=ratio(2 * correct, support + predicted),
        support=support,
        true_positives=correct,
        false_positives=predicted - correct,
        false_negatives=support - correct,
    )


def classification_report(counts: Mapping[str, MatchCounts]) -> ClassificationReport:
    """Each label's figures and their three averages, as in seqeval's classification report."""
    labels = {label: score_counts(counts[label]) for label in sorted(counts)}
    micro = score_counts(
        MatchCounts(*(sum(one[field] for one in counts.values()) for field in range(len(MatchCounts._fields))))
    )
    return ClassificationReport(
        micro=micro,
        macro=_average(labels, dict.fromkeys(labels, 1), micro),
        weighted=_average(labels, {label: score.support for label, score in labels.items()}, micro),
        labels=labels,
    )


def _average(labels: Mapping[str, Score], weights: Mapping[str, int], micro: Score) -> Score:
    """A label's undefined figure counts as 0, so that never predicting a label cannot raise the average."""
    averages: dict[str, float | None] = {}
    for measure, pooled in micro.measures.items():
        total = sum((score.measures[measure] or 0) * weights[label] for label, score in labels.items())
        averages[measure] = None if pooled is None else ratio(total, sum(weights.values()))
    return Score(**averages, support=micro.support)
