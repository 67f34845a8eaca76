"""Entity-level scores for the Hugging Face `Trainer`. Imports neither torch nor Prefect."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from leakgauge.errors import InputError
from leakgauge.measure.figures.scores import score_rows
from leakgauge.measure.scores.ratios import ClassificationReport, MatchCounts, Score, classification_report
from leakgauge.measure.scores.tags import count_ill_formed, detect_scheme, predicted_scheme, read_strictly
from leakgauge.model.tagging import read_leniently
from leakgauge.report.tables import as_text
from leakgauge.train.examples import IGNORED

logger = logging.getLogger(__name__)


def make_compute_metrics(id2label: Mapping[Any, str] | Sequence[str]) -> Callable[[Any], dict[str, float]]:
    """Build a `compute_metrics` that scores whole entities strictly, and logs the report at each evaluation.

    It returns `precision`, `recall`, `f1`, `support`, `macro_f1`, `ill_formed_tags`, and keys such as `PER_f1`
    for each label. An undefined figure is left out, except `f1`, which is then 0: the Trainer ranks by it.
    """
    pairs = id2label.items() if isinstance(id2label, Mapping) else enumerate(id2label)
    tag_of = {int(number): tag for number, tag in pairs}
    _show_reports()

    def compute_metrics(evaluation: Any) -> dict[str, float]:
        report, ill_formed = _score(*_tag_sequences(evaluation, tag_of))
        metrics = _flatten(report) | {"ill_formed_tags": ill_formed}
        logger.info("Entity-level F1 (strict): %.4f\n%s", metrics["f1"], as_text(score_rows(report)))
        return metrics

    return compute_metrics


def _show_reports() -> None:
    """Most training scripts never configure logging, and Python would then drop the report."""
    if logger.level == logging.NOTSET:
        logger.setLevel(logging.INFO)
    if not logger.hasHandlers():
        logger.addHandler(logging.StreamHandler())


def _tag_sequences(evaluation: Any, tag_of: Mapping[int, str]) -> tuple[list[list[str]], list[list[str]]]:
    named = hasattr(evaluation, "label_ids")
    outputs, label_ids = (evaluation.predictions, evaluation.label_ids) if named else evaluation[:2]
    if isinstance(outputs, tuple) and outputs and np.ndim(outputs[0]) > 1:
        outputs = outputs[0]  # the logits come before hidden states and attentions
    if len(outputs) != len(label_ids):
        raise InputError(f"There are predictions for {len(outputs)} sequences, but labels for {len(label_ids)}.")
    gold, predicted = [], []
    for number, (output, labels) in enumerate(zip(outputs, label_ids, strict=True), start=1):
        true, guessed = np.asarray(labels), np.asarray(output)
        if guessed.ndim > true.ndim:
            guessed = guessed.argmax(axis=-1)
        if true.ndim != 1 or guessed.shape != true.shape:
            raise InputError(f"Sequence {number} needs one prediction and one label for each position.")
        scored = true != IGNORED
        gold.append(_tags(true[scored].tolist(), tag_of))
        predicted.append(_tags(guessed[scored].tolist(), tag_of))
    return gold, predicted


def _tags(ids: Sequence[int], tag_of: Mapping[int, str]) -> list[str]:
    if unknown := set(ids) - tag_of.keys():
        raise InputError(f"id2label has no label for the id {min(unknown)}.")
    return [tag_of[number] for number in ids]


def _score(gold: Sequence[Sequence[str]], predicted: Sequence[Sequence[str]]) -> tuple[ClassificationReport, int]:
    scheme = predicted_scheme(predicted, detect_scheme(gold))
    support, guessed, correct = Counter[str](), Counter[str](), Counter[str]()
    ill_formed = 0
    for gold_tags, predicted_tags in zip(gold, predicted, strict=True):
        true, found = set(read_leniently(gold_tags)), set(read_strictly(predicted_tags, scheme))
        ill_formed += count_ill_formed(predicted_tags, found)
        for counter, entities in ((support, true), (guessed, found), (correct, true & found)):
            counter.update(entity.label for entity in entities)
    tallies = {label: MatchCounts(support[label], guessed[label], correct[label]) for label in support | guessed}
    return classification_report(tallies), ill_formed


def _flatten(report: ClassificationReport) -> dict[str, float]:
    flat = {
        f"{label}_{name}": value for label, score in report.labels.items() for name, value in _figures(score).items()
    }
    overall = _figures(report.micro) | {"macro_f1": report.macro.f1}
    return {"f1": 0.0} | {name: value for name, value in (overall | flat).items() if value is not None}


def _figures(score: Score) -> dict[str, float | None]:
    return score.measures | {"support": score.support}
