"""The linkage task. It reads a whole output, since the attack compares people with each other."""

from leakgauge.measure.linkage.step import link_people
from leakgauge.pipeline.batches import BatchRef, store_figure, stream_outcomes
from leakgauge.pipeline.schemas import validate_attack
from leakgauge.run.job import Job
from leakgauge.tasks.running import attempt, cached_task


@cached_task(lambda job, parts_per_batch: [parts_per_batch, bool(job.plan.outputs)])
def linkage(job: Job, parts: list[BatchRef], parts_per_batch: int) -> BatchRef:
    """Try to pick people out of the output. `parts` are those of every batch, one batch after another."""
    with attempt(job, "linkage") as context:
        outcomes = stream_outcomes(context.cache, parts, parts_per_batch)
        attack = link_people(outcomes, is_audit=bool(job.plan.outputs))
        validate_attack(attack)
        return store_figure(context.cache, attack, attack.linkage.people)
