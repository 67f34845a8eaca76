"""The task that judges surrogates."""

from leakgauge.measure.surrogates.judging import JUDGE_SURROGATES
from leakgauge.pipeline.batches import BatchRef
from leakgauge.run.job import Job
from leakgauge.tasks.running import run_step, step_task


@step_task(JUDGE_SURROGATES)
def judge_surrogates(job: Job, parts: list[BatchRef]) -> BatchRef:
    """Ask whether each surrogate is fit for its value."""
    return run_step(job, JUDGE_SURROGATES, parts)
