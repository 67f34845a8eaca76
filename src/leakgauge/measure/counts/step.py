"""The score step: a batch's outcomes become counts."""

from collections.abc import Iterable

from leakgauge.detect.settings import DetectorSettings
from leakgauge.errors import StepError
from leakgauge.measure.figures.counting import count_outcomes, validate_counts
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.pipeline.schemas.batch import Batch
from leakgauge.pipeline.schemas.rows import read_outcomes
from leakgauge.pipeline.schemas.validation import validate


def map_labels(settings: DetectorSettings, batches: Iterable[Batch]) -> LabelMapping:
    """One mapping for the whole run, so that the batches' counts add up."""
    gold: set[str] = set()
    predicted: set[str] = set()
    for batch in batches:
        gold.update(batch.frames["gold"]["label"].unique())
        predicted.update(batch.frames["spans"]["label"].unique())
    return LabelMapping.between(gold, predicted, settings.label_aliases, settings.scope.policy)


def score_batch(settings: DetectorSettings, batch: Batch, mapping: LabelMapping) -> Batch:
    validate(batch)
    counts = Batch(count_outcomes(read_outcomes(batch), mapping, settings.scope))
    validate_counts(counts.frames)
    if counts.keys("records") != batch.keys("records"):
        raise StepError("A record was lost in scoring.")
    return counts
