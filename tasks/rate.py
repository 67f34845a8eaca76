"""The rate task."""

from leakgauge.measure.ratings import RATE
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(RATE)
def rate(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Rate each rewrite for privacy, meaning and style."""
    return run_step(job, RATE, parts)
