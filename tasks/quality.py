"""The tasks that check the quality of detections, rewrites and surrogates."""

from leakgauge.pipeline import steps
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(steps.VALIDITY)
def check_validity(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Ask whether each detection is right."""
    return run_step(job, steps.VALIDITY, parts)


@step_task(steps.RATE)
def rate(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Rate each rewrite for privacy, meaning and style."""
    return run_step(job, steps.RATE, parts)


@step_task(steps.CHECK_SURROGATES)
def check_surrogates(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Check the surrogates by rule."""
    return run_step(job, steps.CHECK_SURROGATES, parts)


@step_task(steps.JUDGE_SURROGATES)
def judge_surrogates(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Ask whether each surrogate is fit for its value."""
    return run_step(job, steps.JUDGE_SURROGATES, parts)
