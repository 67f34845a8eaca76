"""The tasks that write the anonymized text."""

from leakgauge.pipeline import steps
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(steps.ANONYMIZE)
def anonymize(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Replace the detected entities."""
    return run_step(job, steps.ANONYMIZE, parts)


@step_task(steps.REWRITE)
def rewrite(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Rewrite each record, and send back what still leaks."""
    return run_step(job, steps.REWRITE, parts)


@step_task(steps.REPAIR)
def repair(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Mask what the judge found as well."""
    return run_step(job, steps.REPAIR, parts)
