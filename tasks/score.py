"""The score task."""

from leakgauge.measure.figures.counting import count_outcomes, validate_counts
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.pipeline.batches import BatchRef, store_counts
from leakgauge.run.job import Job
from leakgauge.tasks.running import attempt, cached_task, checked_outcomes
from leakgauge.text.exemptions import scope_fingerprint


@cached_task(lambda job, mapping: [mapping.describe().to_dict(), scope_fingerprint(job.settings.scope)])
def score(job: Job, parts: list[BatchRef], mapping: LabelMapping) -> BatchRef:
    """Count a batch's coverage and, where it has gold, its entities."""
    with attempt(job, "score") as context:
        counts = count_outcomes(checked_outcomes(context, parts), mapping, job.settings.scope)
        validate_counts(counts)
        return store_counts(context.cache, counts, parts[0]["records"])
