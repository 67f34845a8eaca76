"""The publish task. It is never cached: each run writes its own folder."""

from collections.abc import Iterator
from dataclasses import dataclass

from prefect import task
from prefect.cache_policies import NO_CACHE

from leakgauge.measure.figures.groups import TableRisk
from leakgauge.measure.linkage.step import Attack
from leakgauge.measure.metrics import Metrics
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.batches import BatchRef, fetch_counts, fetch_figure, fetch_outcomes
from leakgauge.run.job import Job
from leakgauge.run.publish import ScoredOutput, publish_run
from leakgauge.storage.cache import Cache
from leakgauge.tasks.guard import guarded
from leakgauge.tasks.running import RETRIES, attempt


@dataclass(frozen=True)
class Scored:
    """One output: for each batch, the steps' results and the counts."""

    name: str
    batches: list[list[BatchRef]]
    counts: list[BatchRef]
    mapping: LabelMapping
    table: BatchRef | str | None
    attack: BatchRef | str
    """For both, a string says why the task failed."""


@dataclass(frozen=True)
class _Fetched:
    """Each pass reads the batches from the cache again, one at a time."""

    cache: Cache
    batches: list[list[BatchRef]]

    def __iter__(self) -> Iterator[Outcome]:
        return (outcome for parts in self.batches for outcome in fetch_outcomes(self.cache, parts))


def _fetch_table(cache: Cache, table: BatchRef | str) -> TableRisk:
    return TableRisk.of_failure(table) if isinstance(table, str) else fetch_figure(cache, TableRisk, table)


def _fetch_attack(cache: Cache, attack: BatchRef | str) -> Attack:
    return Attack.failed(attack) if isinstance(attack, str) else fetch_figure(cache, Attack, attack)


@task(cache_policy=NO_CACHE, persist_result=False, **RETRIES)
@guarded
def publish(job: Job, outputs: list[Scored]) -> Metrics:
    """Write the run's folder and its history entry."""
    with attempt(job, "publish") as context, job.plan.delivery.locked():
        scored = [
            ScoredOutput(
                output.name,
                _Fetched(context.cache, output.batches),
                (fetch_counts(context.cache, ref) for ref in output.counts),
                output.mapping,
                table=_fetch_table(context.cache, output.table) if output.table else None,
                attack=_fetch_attack(context.cache, output.attack),
            )
            for output in outputs
        ]
        return publish_run(job, scored)
