"""The validity task."""

from leakgauge.app.job import Job
from leakgauge.runtime.batches import BatchRef
from leakgauge.steps.validity.step import VALIDITY
from leakgauge.tasks.running import run_step, step_task


@step_task(VALIDITY)
def check_validity(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Ask whether each detection is right."""
    return run_step(job, VALIDITY, parts)
