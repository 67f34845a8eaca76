"""The validity task."""

from leakgauge.job import Job
from leakgauge.storage.batches import BatchRef
from leakgauge.tasks.running import run_step, step_task
from leakgauge.validity.step import VALIDITY


@step_task(VALIDITY)
def check_validity(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Ask whether each detection is right."""
    return run_step(job, VALIDITY, parts)
