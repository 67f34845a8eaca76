"""The task that measures the risk of a table. A group spans batches, so it reads them all."""

from leakgauge.measure.groups import measure_groups
from leakgauge.pipeline.batches import BatchRef, fetch_outcomes, store_figure
from leakgauge.run.job import Job
from leakgauge.tasks.running import attempt, cached_task


@cached_task(lambda job, steps: [steps, job.settings.quasi_identifier, job.settings.sensitive_column])
def group(job: Job, parts: list[BatchRef], steps: int) -> BatchRef:
    """Group people by their quasi-identifiers. `parts` has `steps` references for each batch."""
    with attempt(job, "group") as context:
        batches = (parts[start : start + steps] for start in range(0, len(parts), steps))
        outcomes = (outcome for batch in batches for outcome in fetch_outcomes(context.cache, batch))
        table = measure_groups(outcomes, job.settings)
        return store_figure(context.cache, table, table.people)
