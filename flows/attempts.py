"""One attempt at a flow run, as the UI shows it: what it starts from, its progress, and how an incomplete one ends."""

import functools
import inspect
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar, cast
from uuid import UUID

from prefect import State, get_run_logger
from prefect.artifacts import create_progress_artifact, update_progress_artifact
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter, FlowRunFilterId
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.context import FlowRunContext
from prefect.states import Completed

from leakgauge.errors import GateError, InputError
from leakgauge.flows.credentials import WITHDRAWN, without_credentials
from leakgauge.flows.edits import merge_overrides, without_defaults
from leakgauge.flows.run_names import outcome_of_error, show_outcome
from leakgauge.flows.server import use_saved_login
from leakgauge.measure.figures.coverage import RecordCounts
from leakgauge.measure.history.regression import LAST
from leakgauge.measure.metrics import Metrics
from leakgauge.sample import is_sample

P = ParamSpec("P")
R = TypeVar("R")

_INCOMPLETE = "incomplete"
listener: ContextVar[Callable[[str, int, int], None]] = ContextVar("listener", default=lambda *_: None)
"""Called with the stage's name, the records done and all records."""
_SECONDS_BETWEEN_UPDATES = 1

use_saved_login()  # on import, since a user's flow that calls ours reaches the server first


def with_attempt_setup(function: Callable[P, R]) -> Callable[P, R]:
    """Do what a retried or a deployed run needs before its flow begins, and name the run for an error."""

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        context = FlowRunContext.get()
        if not (context and context.flow and (run := context.flow_run)):
            return function(*args, **kwargs)
        client = cast(SyncPrefectClient, context.client)
        if run.run_count > 1:
            _remove_earlier_attempt(client, run)
        try:
            _withdraw_credentials(client, run)
            parameters = inspect.signature(function).bind(*args, **kwargs).arguments
            if run.deployment_id:
                deployment = client.read_deployment(run.deployment_id)
                if run.auto_scheduled:
                    # A work pool's form has the defaults that `serve` leaves out of its own.
                    chosen = without_defaults(run.parameters, deployment.parameter_openapi_schema)
                    parameters = context.flow.validate_parameters(merge_overrides(deployment.parameters, chosen))
                parameters = _apart_from_the_sample(parameters, deployment.parameters)
            return function(**parameters)  # type: ignore[call-arg]
        except Exception as error:
            if not isinstance(error, GateError):  # that run has published, and is named for its results
                show_outcome(outcome_of_error(error))
            raise

    return wrapper


def _apart_from_the_sample(parameters: dict[str, Any], deployed: dict[str, Any]) -> dict[str, Any]:
    """A form opens with its deployment's series and baseline. Those of the sample say nothing of another input."""
    if not is_sample(str(deployed.get("input"))) or is_sample(parameters["input"]):
        return parameters
    fresh = {"series": "", "baseline": LAST}
    inherited = [name for name in fresh if parameters.get(name) and parameters[name] == deployed.get(name)]
    if "series" in inherited:
        get_run_logger().info("The deployment's series is the sample's, so this input gets a series of its own.")
    if "baseline" in inherited and parameters["baseline"] != LAST:
        get_run_logger().warning("The deployment's baseline is the sample's, so this input's last run takes its place.")
    return parameters | {name: fresh[name] for name in inherited}


def _withdraw_credentials(client: SyncPrefectClient, run: FlowRun) -> None:
    """Prefect stores the parameters before the flow can refuse them."""
    if (parameters := without_credentials(run.parameters)) != run.parameters:
        client.update_flow_run(run.id, parameters=parameters)
    if repr(WITHDRAWN) in repr(parameters):  # also on a retry, which would take the word for a folder's name
        raise InputError(
            "Parameters must hold no credentials and no signed query, because they are stored and shown. "
            "The value was withdrawn. Passwords and keys come from the environment or a Prefect secret."
        )


def _remove_earlier_attempt(client: SyncPrefectClient, run: FlowRun) -> None:
    """Its artifacts, its name and its tag would pass for this attempt's."""
    while earlier := client.read_artifacts(flow_run_filter=FlowRunFilter(id=FlowRunFilterId(any_=[run.id]))):
        for artifact in earlier:
            client.delete_artifact(artifact.id)
    _set_incomplete_tag(incomplete=False)
    show_outcome("")


class _FailedWithResult(State[Any]):
    """Red in the UI, while a caller still gets the metrics, whose nulls say the same."""

    def result(self, *_: Any, **options: Any) -> Any:
        return super().result(**options | {"raise_on_failure": False})

    async def aresult(self, *_: Any, **options: Any) -> Any:
        return await super().aresult(**options | {"raise_on_failure": False})


def end_incomplete(metrics: Metrics) -> State[Any]:
    """The state of a run in which records failed or went unjudged. It is a failure if nothing was measured."""
    _set_incomplete_tag(incomplete=True)
    incomplete = {name: output.records for name, output in metrics.outputs.items() if output.has_failures}
    message = " ".join(
        f"{name}: {_describe_missing_records(counts)}" if name else _describe_missing_records(counts)
        for name, counts in incomplete.items()
    )
    if all(counts.judged for counts in incomplete.values()):
        return Completed(name="Incomplete", message=message, data=metrics.to_dict())
    return _FailedWithResult(type=StateType.FAILED, name="Unjudged", message=message, data=metrics.to_dict())


def _describe_missing_records(records: RecordCounts) -> str:
    if not records.failed_or_unjudged:
        return "A step failed on some records."
    return f"{records.failed_or_unjudged:,} of {records.total:,} records failed or went unjudged."


def _set_incomplete_tag(*, incomplete: bool) -> None:
    context = FlowRunContext.get()
    if context and (run := context.flow_run):
        tags = set(run.tags) - {_INCOMPLETE}
        context.client.update_flow_run(run.id, tags=sorted(tags | {_INCOMPLETE} if incomplete else tags))


class Progress:
    def __init__(self, key: str) -> None:
        self._artifact = cast(UUID, create_progress_artifact(0, key=key, description="Records done"))
        self._updated_at = 0.0

    def show(self, stage: str, done: int, total: int, *, in_ui: bool = False) -> None:
        listener.get()(stage, done, total)
        if in_ui and (done == total or time.monotonic() - self._updated_at > _SECONDS_BETWEEN_UPDATES):
            self._updated_at = time.monotonic()
            update_progress_artifact(self._artifact, 100 * done / total if total else 100)
