"""The publish task. It is never cached: each run writes its own folder."""

from dataclasses import dataclass

from prefect import task
from prefect.cache_policies import NO_CACHE

from leakgauge.app.job import Job
from leakgauge.core.figures import Json
from leakgauge.results.publish.step import Results, publish_run
from leakgauge.runtime.batches import BatchRef, fetch_batch
from leakgauge.runtime.journal import collect_tally
from leakgauge.steps.score.mapping import LabelMapping
from leakgauge.tasks.guard import guarded
from leakgauge.tasks.run_artifacts import publish_artifacts
from leakgauge.tasks.running import RETRIES, attempt


@dataclass(frozen=True)
class Scored:
    """One output: for each batch, the steps' results and the counts."""

    name: str
    batches: list[list[BatchRef]]
    counts: list[BatchRef]
    mapping: LabelMapping


@task(cache_policy=NO_CACHE, persist_result=False, **RETRIES)
@guarded
def publish(job: Job, outputs: list[Scored]) -> Json:
    """Write the run's folder, its history entry and its artifacts."""
    with attempt(job, "publish") as context:
        results = [
            Results(
                output.name,
                (fetch_batch(context.cache, *parts) for parts in output.batches),
                (fetch_batch(context.cache, ref) for ref in output.counts),
                output.mapping,
            )
            for output in outputs
        ]
        metrics = publish_run(job, results, collect_tally(job.context))
    publish_artifacts(metrics, job.plan.out)
    return metrics
