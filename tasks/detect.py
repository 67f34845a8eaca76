"""The tasks that find personal data."""

from leakgauge.measure.audit.outputs import Output
from leakgauge.pipeline import steps
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import cached_task, run_step, step_task


@step_task(steps.DETECT)
def detect(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Find the entities of a batch of records."""
    return run_step(job, steps.DETECT, parts)


@step_task(steps.SCREEN)
def screen(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Look for personal data in ids and kept columns."""
    return run_step(job, steps.SCREEN, parts)


@cached_task(lambda job, output: steps.adopt_step(output).fingerprint(job.context))
def adopt(job: Job, parts: list[BatchRef], output: Output) -> BatchRef:
    """Take another tool's spans, or recover them from its text."""
    return run_step(job, steps.adopt_step(output), parts)
