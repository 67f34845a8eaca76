"""The screen task."""

from leakgauge.pipeline.batches import BatchRef
from leakgauge.pipeline.dag import SCREEN
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(SCREEN)
def screen(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Look for personal data in ids and kept columns."""
    return run_step(job, SCREEN, parts)
