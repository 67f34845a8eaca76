"""The adopt task."""

from leakgauge.measure.audit.outputs import Output
from leakgauge.measure.audit.step import adopt_step
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import cached_task, run_step


@cached_task(lambda job, output: adopt_step(output).fingerprint(job.context))
def adopt(job: Job, parts: list[BatchRef], output: Output) -> BatchRef:
    """Take another tool's spans, or recover them from its text."""
    return run_step(job, adopt_step(output), parts)
