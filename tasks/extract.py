"""The extract task."""

from leakgauge.app.job import Job
from leakgauge.runtime.batches import BatchRef
from leakgauge.steps.judge.step import EXTRACT
from leakgauge.tasks.running import run_step, step_task


@step_task(EXTRACT)
def extract(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Have the judge list the sensitive values of the original texts."""
    return run_step(job, EXTRACT, parts)
