"""The adopt task."""

from leakgauge.app.job import Job
from leakgauge.runtime.batches import BatchRef
from leakgauge.steps.adopt.outputs import Output
from leakgauge.steps.adopt.step import adopt_step
from leakgauge.tasks.running import cached_task, run_step


@cached_task(lambda job, output: adopt_step(output).fingerprint(job.context))
def adopt(job: Job, parts: list[BatchRef], output: Output) -> BatchRef:
    """Take another tool's spans, or recover them from its text."""
    return run_step(job, adopt_step(output), parts)
