"""The validity task."""

from leakgauge.measure.validity import VALIDITY
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(VALIDITY)
def check_validity(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Ask whether each detection is right."""
    return run_step(job, VALIDITY, parts)
