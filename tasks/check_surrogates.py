"""The task that checks surrogates."""

from leakgauge.measure.surrogates.step import CHECK_SURROGATES
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(CHECK_SURROGATES)
def check_surrogates(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Check the surrogates by rule."""
    return run_step(job, CHECK_SURROGATES, parts)
