"""The rewrite task."""

from leakgauge.pipeline.batches import BatchRef
from leakgauge.pipeline.dag import REWRITE
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(REWRITE)
def rewrite(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Rewrite each record, and send back what still leaks."""
    return run_step(job, REWRITE, parts)
