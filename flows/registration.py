"""Put definitions on a Prefect server, and take on the copies that the UI makes of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate
from prefect.client.schemas.filters import FlowFilter, FlowFilterName
from prefect.client.schemas.objects import DeploymentSchedule
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound, PrefectHTTPStatusError

from leakgauge.errors import SettingsError
from leakgauge.flows.credentials import without_credentials
from leakgauge.flows.definitions import cron_of, form_of
from leakgauge.flows.edits import APPLIED_KEY, Applied, last_applied, merge, without_defaults

_PAUSED_BY_SERVE_TAG = "not-served"
"""The tag that tells our own pause from the user's."""
_PAGE_SIZE = 200


def register(client: SyncPrefectClient, definition: RunnerDeployment) -> UUID:
    deployment = _find(client, definition) or client.read_deployment(_create(client, definition))
    before = last_applied(deployment)
    if before is None or before.name != deployment.name:
        before = _taken_over(definition, deployment)
    applied = Applied(
        name=definition.name,
        description=definition.description,
        parameters=definition.parameters,
        cron=cron_of(definition),
        schedule_id=_apply_cron(client, deployment, before, cron_of(definition)),
    )
    edited = deployment.description if before.description == applied.description else applied.description
    parameters = merge(before.parameters, applied.parameters, deployment.parameters)
    _update_and_resume(client, deployment, definition, applied, description=edited, parameters=parameters)
    return deployment.id


def find_copies(
    client: SyncPrefectClient, definitions: Sequence[RunnerDeployment]
) -> Iterator[tuple[DeploymentResponse, RunnerDeployment]]:
    """Each deployment that Duplicate made, with the definition of its original."""
    for flow_name in {str(definition.flow_name) for definition in definitions}:
        originals = {one.name: one for one in definitions if one.flow_name == flow_name}
        for deployment in _read_flow_deployments(client, flow_name):
            applied = last_applied(deployment)
            if (
                applied
                and applied.name in originals
                and not (deployment.name in originals or deployment.work_pool_name)
            ):
                yield deployment, originals[applied.name]


def register_copy(client: SyncPrefectClient, copy: DeploymentResponse, original: RunnerDeployment) -> None:
    """The copy keeps its own values. It gets today's form, and the entry point that Duplicate may leave out."""
    _update_and_resume(client, copy, original, Applied(name=original.name), parameters=merge({}, {}, copy.parameters))


def pause(client: SyncPrefectClient, deployment: DeploymentResponse) -> None:
    if deployment.schedules and not deployment.paused:
        client.update_deployment(
            deployment.id, DeploymentUpdate(paused=True, tags=[*deployment.tags, _PAUSED_BY_SERVE_TAG])
        )


def _find(client: SyncPrefectClient, definition: RunnerDeployment) -> DeploymentResponse | None:
    try:
        return client.read_deployment_by_name(definition.full_name)
    except ObjectNotFound:
        return None


def _create(client: SyncPrefectClient, definition: RunnerDeployment) -> UUID:
    """Until it is complete, the pause keeps the scheduler off it."""
    flow_id = client.create_flow_from_name(str(definition.flow_name))
    return client.create_deployment(
        flow_id, definition.name, paused=True, tags=[_PAUSED_BY_SERVE_TAG], enforce_parameter_schema=True
    )


def _read_flow_deployments(client: SyncPrefectClient, name: str) -> list[DeploymentResponse]:
    found: list[DeploymentResponse] = []
    flow = FlowFilter(name=FlowFilterName(any_=[name]))
    while len(page := client.read_deployments(flow_filter=flow, limit=_PAGE_SIZE, offset=len(found))) == _PAGE_SIZE:
        found += page
    return found + page


def _taken_over(definition: RunnerDeployment, deployment: DeploymentResponse) -> Applied:
    """For a deployment that has followed no file. Its oldest cron is replaced, or it would run twice a night."""
    oldest = min(deployment.schedules, key=lambda one: str(one.created), default=None)
    if oldest and isinstance(oldest.schedule, CronSchedule) and cron_of(definition):
        return Applied(name=definition.name, cron=oldest.schedule, schedule_id=oldest.id)
    return Applied(name=definition.name)


def _apply_cron(
    client: SyncPrefectClient, deployment: DeploymentResponse, before: Applied, cron: CronSchedule | None
) -> UUID | None:
    """Return the id of the definition's schedule. Those that were added in the UI are left alone."""
    if cron == before.cron:
        return before.schedule_id
    by_times = {str(one.schedule): one for one in deployment.schedules}
    by_id: dict[UUID | None, DeploymentSchedule] = {one.id: one for one in deployment.schedules}
    own = by_id.get(before.schedule_id) or by_times.get(str(before.cron))  # it may have been deleted and added again
    if cron is None:
        if own:
            client.delete_deployment_schedule(deployment.id, own.id)
        return None
    if own := own or by_times.get(str(cron)):
        client.update_deployment_schedule(deployment.id, own.id, schedule=cron)
        return own.id
    return client.create_deployment_schedules(deployment.id, [DeploymentScheduleCreate(schedule=cron)])[0].id


def _update_and_resume(
    client: SyncPrefectClient,
    deployment: DeploymentResponse,
    definition: RunnerDeployment,
    applied: Applied,
    parameters: dict[str, Any],
    **values: Any,
) -> None:
    _clean_overrides(client, deployment)
    form = form_of(definition)
    form.setdefault("definitions", {})[APPLIED_KEY] = {"const": applied.model_dump(mode="json")}
    update = DeploymentUpdate(
        **values,
        parameters=without_credentials(parameters),
        paused=deployment.paused and _PAUSED_BY_SERVE_TAG not in deployment.tags,
        tags=[tag for tag in deployment.tags if tag != _PAUSED_BY_SERVE_TAG],
        version=definition.version,
        entrypoint=definition.entrypoint,
        parameter_openapi_schema=form,
        work_pool_name=None,  # or one that was deployed to a pool before would stay in it
        pull_steps=None,
    )
    try:
        client.update_deployment(deployment.id, update)
    except PrefectHTTPStatusError as error:
        if error.response.status_code != HTTPStatus.CONFLICT:
            raise
        raise SettingsError(
            f"The deployment {deployment.name} has a parameter that its flow refuses: edit or delete it in the UI."
        ) from None


def _clean_overrides(client: SyncPrefectClient, deployment: DeploymentResponse) -> None:
    """This is the last chance to tell untouched ones from chosen ones, as the form is about to lose its defaults."""
    for schedule in deployment.schedules:
        chosen = without_credentials(without_defaults(schedule.parameters, deployment.parameter_openapi_schema))
        if chosen != schedule.parameters:
            with suppress(ObjectNotFound):  # the definition has just dropped it
                client.update_deployment_schedule(deployment.id, schedule.id, parameters=chosen)
