"""The task that checks surrogates."""

from leakgauge.app.job import Job
from leakgauge.runtime.batches import BatchRef
from leakgauge.steps.surrogates.step import CHECK_SURROGATES
from leakgauge.tasks.running import run_step, step_task


@step_task(CHECK_SURROGATES)
def check_surrogates(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Check the surrogates by rule."""
    return run_step(job, CHECK_SURROGATES, parts)
