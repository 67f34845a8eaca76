"""The damage task."""

from leakgauge.pipeline import steps
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(steps.DAMAGE)
def weigh_damage(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Find how much of each mask was needed."""
    return run_step(job, steps.DAMAGE, parts)
