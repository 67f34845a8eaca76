"""The task that measures the risk of a table. A group spans batches, so it reads them all."""

from leakgauge.measure.groups import measure_groups
from leakgauge.pipeline.batches import BatchRef, store_figure, stream_outcomes
from leakgauge.run.job import Job
from leakgauge.tasks.running import attempt, cached_task


@cached_task(
    lambda job, parts_per_batch: [parts_per_batch, job.settings.quasi_identifier, job.settings.sensitive_column]
)
def group(job: Job, parts: list[BatchRef], parts_per_batch: int) -> BatchRef:
    """Group people by their quasi-identifiers. `parts` are those of every batch, one batch after another."""
    with attempt(job, "group") as context:
        table = measure_groups(stream_outcomes(context.cache, parts, parts_per_batch), job.settings)
        return store_figure(context.cache, table, table.people)
