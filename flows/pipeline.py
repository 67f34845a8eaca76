"""What the evaluate and audit flows share: the DAG of `leakgauge.pipeline.dag`, run as Prefect tasks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from typing import Any

from prefect import State, Task, get_run_logger
from prefect.futures import PrefectFuture
from prefect.runtime import flow_run
from prefect.states import Completed
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from leakgauge.errors import GateError, describe
from leakgauge.flows.attempts import Progress, end_incomplete, listener
from leakgauge.flows.batches import BatchRefOrFuture, run_in_window
from leakgauge.flows.run_names import outcome_of_run, show_outcome
from leakgauge.formats.addresses import is_remote, is_sql
from leakgauge.llm.chat import disconnect
from leakgauge.measure.audit.outputs import Output
from leakgauge.measure.metrics import Metrics
from leakgauge.model.outcomes import Result
from leakgauge.pipeline.batches import BatchRef, fetch_outcomes
from leakgauge.pipeline.context import discard_tallies
from leakgauge.pipeline.dag import RECORDS, RECORDS_WITH_OUTPUTS, build_dag, submit_dag
from leakgauge.pipeline.preflight import list_warnings, open_context
from leakgauge.pipeline.step import Step
from leakgauge.pipeline.steps import map_labels
from leakgauge.report.tables import summary_rows
from leakgauge.report.verdict import assess
from leakgauge.run.delivery import Destination
from leakgauge.run.job import Audited, Job, Plan
from leakgauge.run.opening import open_plan
from leakgauge.settings import RunSettings
from leakgauge.storage.key import key_from_secret
from leakgauge.tasks.alert import alert, load_block, load_notifier
from leakgauge.tasks.anonymize import anonymize, repair, rewrite
from leakgauge.tasks.artifacts import artifact_key
from leakgauge.tasks.damage import weigh_damage
from leakgauge.tasks.detect import adopt, detect, screen
from leakgauge.tasks.extract import extract
from leakgauge.tasks.filter import filter_leaks
from leakgauge.tasks.groups import group
from leakgauge.tasks.guard import in_form_terms
from leakgauge.tasks.linkage import linkage
from leakgauge.tasks.load import load
from leakgauge.tasks.publish import Scored, publish
from leakgauge.tasks.quality import check_surrogates, check_validity, judge_surrogates, rate
from leakgauge.tasks.run_artifacts import describe_location, publish_artifacts
from leakgauge.tasks.score import score

_BATCHES_IN_FLIGHT_ON_DASK = 64
_TASKS = {
    task.name: task
    for task in (
        *(detect, anonymize, extract, rewrite, filter_leaks, weigh_damage, repair, screen),
        *(check_validity, rate, check_surrogates, judge_surrogates),
    )
}


def run_pipeline(plan: Plan) -> Any:
    """Load, run the DAG on each batch, then score and publish each output."""
    with _start_run(plan) as run:
        stage = "Judging" if plan.outputs else "Anonymizing and judging"
        batches = run.for_each_batch(stage, run.load(), partial(_submit_batch, run))
        names = [output.name for output in plan.outputs] or [""]
        size = len(batches[0]) // len(names) if batches else 0
        return run.publish(
            [
                run.score([parts[number * size : (number + 1) * size] for parts in batches], name)
                for number, name in enumerate(names)
            ]
        )


def _submit_batch(run: "Run", loaded: list[BatchRef]) -> list[BatchRefOrFuture]:
    """The results for each output, one output after another."""
    given: dict[str, BatchRefOrFuture] = dict(zip((RECORDS, RECORDS_WITH_OUTPUTS), loaded, strict=False))
    submitted: dict[tuple[object, ...], BatchRefOrFuture] = {}

    def submit(output: Output | None, step: Step[Result], inputs: list[BatchRefOrFuture]) -> BatchRefOrFuture:
        if output and step.name == adopt.name:
            return run.submit(adopt, inputs, output=output)
        # An audit's outputs share the tasks whose inputs are the same, so the judge reads each record once.
        key = (step.name, *map(id, inputs))
        if key not in submitted:
            submitted[key] = run.submit(_TASKS[step.name], inputs)
        return submitted[key]

    outputs: list[Output | None] = [*run.job.plan.outputs] or [None]
    results = [submit_dag(build_dag(run.settings, output), given, partial(submit, output)) for output in outputs]
    return [part for parts in results for part in parts.values()]


class Run:
    def __init__(self, job: Job, runner: TaskRunner[Any]) -> None:
        self.job = job
        self.settings = job.settings
        self._runner = runner
        self._tasks: dict[str, Task[..., Any]] = {}
        self._progress = Progress(artifact_key("leakgauge", job.series, "progress"))

    def submit(
        self, task: Task[..., BatchRef], parts: Sequence[BatchRefOrFuture], **arguments: object
    ) -> PrefectFuture[BatchRef]:
        future: PrefectFuture[BatchRef] = self._runner.submit(
            self._configured(task), {"job": self.job, "parts": list(parts), **arguments}
        )
        return future

    def load(self) -> list[list[BatchRef]]:
        self._progress.show("Reading", 0, 0)
        batches: list[list[BatchRef]] = self._configured(load)(self.job)
        return batches

    def for_each_batch(
        self,
        stage: str,
        batches: Sequence[list[BatchRef]],
        submit: Callable[[list[BatchRef]], Sequence[BatchRefOrFuture]],
    ) -> list[list[BatchRef]]:
        done, total = 0, sum(parts[0]["records"] for parts in batches)

        def count(parts: list[BatchRef]) -> None:
            nonlocal done
            done += parts[0]["records"]
            self._progress.show(stage, done, total, in_ui=stage != "Scoring")

        self._progress.show(stage, 0, total, in_ui=not total)
        window = _BATCHES_IN_FLIGHT_ON_DASK if self.settings.dask_scheduler else self.settings.batches_in_flight
        return run_in_window(batches, submit, window, count)

    def score(self, batches: list[list[BatchRef]], name: str) -> Scored:
        """Each batch's parts begin with its records and its spans."""
        detected = (fetch_outcomes(self.job.context.cache, parts[:2]) for parts in batches)
        mapping = map_labels(self.settings, chain.from_iterable(detected))
        counts = self.for_each_batch("Scoring", batches, lambda parts: [self.submit(score, parts, mapping=mapping)])
        table = self._measure_risk(group, batches) if self.settings.quasi_identifier else None
        return Scored(name, batches, [ref for (ref,) in counts], mapping, table, self._measure_risk(linkage, batches))

    def _measure_risk(self, task: Task[..., BatchRef], batches: list[list[BatchRef]]) -> BatchRef | str:
        """Or why it failed, which must not cost the run its output."""
        parts = list(chain.from_iterable(batches))
        future = self.submit(task, parts, parts_per_batch=len(batches[0]) if batches else 1)
        result = future.result(raise_on_failure=False)
        return describe(result) if isinstance(result, BaseException) else result

    def publish(self, outputs: list[Scored]) -> dict[str, Any] | State[dict[str, Any]]:
        """The figures are published before a failed gate fails the run."""
        self._progress.show("Publishing", 0, 0)
        metrics: Metrics = self._configured(publish)(self.job, outputs)
        publish_artifacts(metrics, self.job.plan.delivery.destination)
        show_outcome(outcome_of_run(metrics))
        for name, output in metrics.outputs.items():
            figures = "; ".join(f"{row['figure']}: {row['value']}" for row in summary_rows(output))
            get_run_logger().info("%s%s", f"{name}: " if name else "", figures)
            get_run_logger().info("%s", describe_location(self.job.plan.delivery.destination, name))
        assessment = assess(metrics)
        verdict = in_form_terms(f"{assessment.status}. {assessment.headline}.")
        get_run_logger().info("%s", " ".join([verdict, *map(in_form_terms, assessment.reservations)]))
        if metrics.gates.failed:  # it keeps the state Failed, which is what users' automations wait for
            raise GateError(alert(self.job, metrics))
        if metrics.has_nothing_new:
            return Completed(name="NothingNew", message=verdict, data=metrics.to_dict())
        return end_incomplete(metrics) if metrics.has_failures else metrics.to_dict()

    def _configured(self, task: Task[..., Any]) -> Task[..., Any]:
        """The task with this run's retries and cache folder."""
        self.job.context.tally.add("submitted", task.name, amount=int(task is not publish))
        if task.name not in self._tasks:
            self._tasks[task.name] = task.with_options(
                retries=self.settings.retries,
                retry_delay_seconds=self.settings.retry_delays or 0,
                result_storage=self.job.context.cache.subfolder("tasks"),
            )
        return self._tasks[task.name]


@contextmanager
def _start_run(plan: Plan) -> Iterator[Run]:
    settings, auditing = plan.settings, bool(plan.outputs)
    for warning in list_warnings(settings, auditing=auditing):
        get_run_logger().warning(in_form_terms(warning))
    if settings.notification_block:
        load_notifier(settings.notification_block)
    key = key_from_secret(_read_secret(settings.key_secret)) if settings.key_secret else None
    context = open_context(settings, auditing=auditing, key=key, read_secret=_read_secret, corrections=plan.corrections)
    context.cache.expire(settings.cache_days)
    listener.get()("Reading", 0, 0)  # a job reads its input through, which takes long with OCR
    with _task_runner(settings.dask_scheduler) as runner:
        try:
            yield Run(Job(plan, context, str(flow_run.id), datetime.now(UTC)), runner)
        finally:
            disconnect(context.run_id)
            discard_tallies(context)


def planned(
    given: str, out: str, settings: RunSettings, audited: Audited | None = None, *, folder_per_run: bool
) -> AbstractContextManager[Plan]:
    if is_sql(given) or is_remote(given):
        listener.get()("Fetching the input", 0, 0)
    destination = Destination.of(out, settings.private_out, subfolder(folder_per_run=folder_per_run))
    return open_plan(given, destination, settings, _read_secret, audited, str(flow_run.id))


def subfolder(*, folder_per_run: bool) -> str:
    """A retried run keeps its name, and so its folder."""
    return f"{flow_run.scheduled_start_time:%Y-%m-%d-%H%M%S}-{str(flow_run.id)[-8:]}" if folder_per_run else ""


def _read_secret(name: str) -> str:
    return str(load_block(f"secret/{name}").get())


def _task_runner(dask_scheduler: str | None) -> AbstractContextManager[TaskRunner[Any]]:
    if dask_scheduler is None:
        return ThreadPoolTaskRunner()  # the window of batches bounds the threads
    from leakgauge.flows.dask_runner import dask_runner

    return dask_runner(dask_scheduler)
