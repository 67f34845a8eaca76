"""The screen task."""

from leakgauge.app.dag import SCREEN
from leakgauge.app.job import Job
from leakgauge.runtime.batches import BatchRef
from leakgauge.tasks.running import run_step, step_task


@step_task(SCREEN)
def screen(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Look for personal data in ids and kept columns."""
    return run_step(job, SCREEN, parts)
