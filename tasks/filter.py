"""The filter task."""

from leakgauge.app.job import Job
from leakgauge.runtime.batches import BatchRef
from leakgauge.steps.filter.step import FILTER
from leakgauge.tasks.running import run_step, step_task


@step_task(FILTER)
def filter_leaks(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Keep those of the judge's candidates that the output does not hide."""
    return run_step(job, FILTER, parts)
