"""The score task."""

from leakgauge.measure.counts.step import score_batch
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.pipeline.batches import BatchRef, fetch_batch, store_batch
from leakgauge.run.job import Job
from leakgauge.tasks.running import attempt, cached_task
from leakgauge.text.exemptions import scope_fingerprint


@cached_task(lambda job, mapping: [mapping.describe().to_dict(), scope_fingerprint(job.settings.scope)])
def score(job: Job, parts: list[BatchRef], mapping: LabelMapping) -> BatchRef:
    """Count a batch's coverage and, where it has gold, its entities."""
    with attempt(job, "score") as context:
        counts = score_batch(job.settings, fetch_batch(context.cache, *parts), mapping)
        return store_batch(context.cache, counts, records=parts[0]["records"])
