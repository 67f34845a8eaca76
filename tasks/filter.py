"""The filter task."""

from leakgauge.pipeline import steps
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(steps.FILTER)
def filter_leaks(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Keep those of the judge's candidates that the output does not hide."""
    return run_step(job, steps.FILTER, parts)
