"""The extract task."""

from leakgauge.measure.judge.step import EXTRACT
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(EXTRACT)
def extract(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Have the judge list the sensitive values of the original texts."""
    return run_step(job, EXTRACT, parts)
