"""Precision, recall and F1 from counts that add up across batches."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from leakgauge.core.outcomes import ratio

Json = dict[str, Any]
MEASURES = ("precision", "recall", "f1")


class MatchCounts(NamedTuple):
    support: int
    predicted: int
    correct: int


def figures(tally: MatchCounts) -> Json:
    support, predicted, correct = tally
    return {
        "precision": ratio(correct, predicted),
        "recall": ratio(correct, support),
        "f1": ratio(2 * correct, support + predicted),
        "support": support,
        "true_positives": correct,
        "false_positives": predicted - correct,
        "false_negatives": support - correct,
    }


def label_report(tallies: Mapping[str, MatchCounts]) -> Json:
    """Each label's figures and their three averages, as in seqeval's classification report."""
    labels = {label: figures(tallies[label]) for label in sorted(tallies)}
    micro = figures(
        MatchCounts(*(sum(tally[field] for tally in tallies.values()) for field in range(len(MatchCounts._fields))))
    )
    return {
        "micro": micro,
        "macro": _average(labels, dict.fromkeys(labels, 1), micro),
        "weighted": _average(labels, {label: row["support"] for label, row in labels.items()}, micro),
        "labels": labels,
    }


def _average(labels: Mapping[str, Json], weights: Mapping[str, int], micro: Json) -> Json:
    """A label's undefined figure counts as 0, so that never predicting a label cannot raise the average."""
    average: Json = {}
    for measure in MEASURES:
        total = sum((row[measure] or 0) * weights[label] for label, row in labels.items())
        average[measure] = None if micro[measure] is None else ratio(total, sum(weights.values()))
    return average | {"support": micro["support"]}
