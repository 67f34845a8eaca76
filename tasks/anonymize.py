"""The anonymize task."""

from leakgauge.anonymize.step import ANONYMIZE
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(ANONYMIZE)
def anonymize(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Replace the detected entities."""
    return run_step(job, ANONYMIZE, parts)
