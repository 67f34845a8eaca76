"""Run the DAG of `leakgauge.pipeline.dag` as Prefect tasks."""

from functools import partial
from typing import Any

from leakgauge.flows.batches import BatchRefOrFuture
from leakgauge.flows.runs import Run, start_run
from leakgauge.measure.audit.outputs import Output
from leakgauge.model.outcomes import Result
from leakgauge.pipeline.batches import BatchRef
from leakgauge.pipeline.dag import RECORDS, RECORDS_WITH_OUTPUTS, build_dag, submit_dag
from leakgauge.pipeline.step import Step
from leakgauge.run.job import Plan
from leakgauge.tasks.anonymize import anonymize, repair, rewrite
from leakgauge.tasks.detect import adopt, detect, screen
from leakgauge.tasks.extract import extract
from leakgauge.tasks.filter import filter_leaks
from leakgauge.tasks.quality import check_surrogates, check_validity, judge_surrogates, rate

_TASKS = {
    task.name: task
    for task in (
        *(detect, anonymize, extract, rewrite, filter_leaks, repair, screen),
        *(check_validity, rate, check_surrogates, judge_surrogates),
    )
}


def run_pipeline(plan: Plan) -> Any:
    """Load, run the DAG on each batch, then score and publish each output."""
    with start_run(plan) as run:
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


def _submit_batch(run: Run, loaded: list[BatchRef]) -> list[BatchRefOrFuture]:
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
