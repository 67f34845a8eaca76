"""How a task runs a step on a stored batch, and when it is retried."""

import errno
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ParamSpec, TypeVar

from prefect import State, Task, task
from prefect.context import TaskRunContext

from leakgauge.errors import LeakgaugeError, TransientError, describe
from leakgauge.llm.settings import LlmSettings
from leakgauge.model.outcomes import Outcome, Result
from leakgauge.pipeline.batches import BatchRef, fetch_outcomes, store_results
from leakgauge.pipeline.context import Context, record_tally
from leakgauge.pipeline.schemas import validate_documents, validate_results
from leakgauge.pipeline.step import Step, transient_reasons
from leakgauge.run.job import Job
from leakgauge.storage.tally import Tally
from leakgauge.tasks.caching import ContentCachePolicy
from leakgauge.tasks.guard import guarded

P = ParamSpec("P")
R = TypeVar("R")


def should_retry(task: Task[..., Any], task_run: object, state: State) -> bool:
    """Our own errors say so themselves. Any other comes from Prefect, as when two runs write one cache record."""
    return isinstance(state.data, TransientError) or not isinstance(state.data, LeakgaugeError)


RETRIES: dict[str, Any] = {
    "retries": LlmSettings().retries,
    "retry_delay_seconds": LlmSettings().retry_delays,
    "retry_jitter_factor": 0.2,
    "retry_condition_fn": should_retry,
}


def cached_task(fingerprint: Callable[..., object], name: str | None = None) -> Callable[[Callable[P, R]], Task[P, R]]:
    """A task with a cache across runs, retries with backoff, and errors that hold no data."""
    return lambda function: task(
        name=name,
        cache_policy=ContentCachePolicy(fingerprint=fingerprint),
        persist_result=True,
        result_serializer="json",
        **RETRIES,
    )(guarded(function))


def step_task(step: Step[Result]) -> Callable[[Callable[P, R]], Task[P, R]]:
    return cached_task(lambda job: step.fingerprint(job.context), step.name)


@contextmanager
def attempt(job: Job, step: str) -> Iterator[Context]:
    """One try of a task, with a tally that reaches the flow from any worker."""
    context = replace(job.context, tally=Tally())
    try:
        yield context
        context.tally.add("computed", step)
    except OSError as error:
        if not _is_transient(error):
            raise
        context.tally.add("retries", step, describe(error), amount=int(_has_retries_left()))
        raise TransientError(f"The {step} step met {describe(error)}.") from None
    finally:
        record_tally(context)


def checked_outcomes(context: Context, parts: Sequence[BatchRef]) -> list[Outcome]:
    outcomes = fetch_outcomes(context.cache, parts, validate_results)
    validate_documents(outcome.document for outcome in outcomes)
    return outcomes


def run_step(job: Job, step: Step[Result], parts: Sequence[BatchRef]) -> BatchRef:
    """Records that failed for a transient reason retry the task. On its last try they fail alone."""
    with attempt(job, step.name) as context:
        results = step.run(context, checked_outcomes(context, parts), validate_results)
        if (reasons := Counter(transient_reasons(results))) and _has_retries_left():
            for reason, records in reasons.items():
                context.tally.add("retries", step.name, reason, amount=records)
            listed = "; ".join(f"{reason} ({records})" for reason, records in reasons.items())
            raise TransientError(f"Some records failed in the {step.name} step: {listed}.")
        return store_results(context.cache, results, parts[0]["records"])


def _is_transient(error: OSError) -> bool:
    """What a network drive does now and then. A full disk or a missing file stays as it is."""
    return isinstance(error, TimeoutError | ConnectionError) or error.errno in (errno.EAGAIN, errno.EIO, errno.ESTALE)


def _has_retries_left() -> bool:
    running = TaskRunContext.get()
    return running is not None and running.task_run.run_count <= running.task.retries
