"""The detect task."""

from leakgauge.detect.step import DETECT
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(DETECT)
def detect(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Find the entities of a batch of records."""
    return run_step(job, DETECT, parts)
