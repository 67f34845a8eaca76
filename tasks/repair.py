"""The repair task."""

from leakgauge.anonymize.step import REPAIR
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(REPAIR)
def repair(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Mask what the judge found as well."""
    return run_step(job, REPAIR, parts)
