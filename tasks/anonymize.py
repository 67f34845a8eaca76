"""The anonymize task."""

from leakgauge.app.job import Job
from leakgauge.runtime.batches import BatchRef
from leakgauge.steps.anonymize.step import ANONYMIZE
from leakgauge.tasks.running import run_step, step_task


@step_task(ANONYMIZE)
def anonymize(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Replace the detected entities."""
    return run_step(job, ANONYMIZE, parts)
