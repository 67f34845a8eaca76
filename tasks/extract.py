"""The task of coverage extraction."""

from leakgauge.pipeline import steps
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(steps.EXTRACT)
def extract(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Have the judge list the sensitive values of the original texts."""
    return run_step(job, steps.EXTRACT, parts)
