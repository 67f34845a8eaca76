"""The rate task."""

from leakgauge.app.job import Job
from leakgauge.runtime.batches import BatchRef
from leakgauge.steps.rewrite.rating import RATE
from leakgauge.tasks.running import run_step, step_task


@step_task(RATE)
def rate(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Rate each rewrite for privacy, meaning and style."""
    return run_step(job, RATE, parts)
