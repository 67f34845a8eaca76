"""Put definitions on a Prefect server, and take on the copies that the UI makes of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any, Literal
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate
from prefect.client.schemas.filters import FlowFilter, FlowFilterName
from prefect.client.schemas.objects import DeploymentSchedule
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound, PrefectHTTPStatusError
from pydantic import BaseModel, ValidationError

from leakgauge.errors import SettingsError
from leakgauge.flows.credentials import without_credentials
from leakgauge.flows.definitions import cron_of, form_of
from leakgauge.flows.merging import merge, only_set_in, without_defaults

_PAUSED_BY_SERVE_TAG = "not-served"
"""The tag that tells our own pause from the user's."""
_APPLIED_KEY = "leakgauge_applied"
_PAGE_SIZE = 200
_SAME_WRITE_SECONDS = 0.01  # seconds between the two times that one write gives a row


class Applied(BaseModel):
    """A definition as it was last applied.

    It is kept among the definitions of the form's schema, which no form edits, Duplicate copies in both UIs and
    `prefect deploy` replaces.
    """

    format_version: Literal[1] = 1
    name: str
    description: str | None = None
    parameters: dict[str, Any] = {}
    cron: CronSchedule | None = None
    schedule_id: UUID | None = None


def register(client: SyncPrefectClient, definition: RunnerDeployment) -> UUID:
    deployment = _find(client, definition) or client.read_deployment(_create(client, definition))
    before = last_applied(deployment)
    if before is None or before.name != deployment.name:
        before = _infer_applied(definition, deployment)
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
            if deployment.name in originals or deployment.work_pool_name:
                continue
            applied, first = last_applied(deployment), next(iter(originals.values()))
            if applied and applied.name in originals:
                yield deployment, originals[applied.name]
            # A copy from before definitions were recorded. Only the UI makes a deployment without a version.
            elif not applied and not deployment.version and deployment.entrypoint in (None, first.entrypoint):
                yield deployment, first


def register_copy(client: SyncPrefectClient, copy: DeploymentResponse, original: RunnerDeployment) -> None:
    """The copy keeps its own values. It gets today's form, and the entry point that Duplicate may leave out."""
    _update_and_resume(client, copy, original, Applied(name=original.name), parameters=merge({}, {}, copy.parameters))


def pause(client: SyncPrefectClient, deployment: DeploymentResponse) -> None:
    if deployment.schedules and not deployment.paused:
        client.update_deployment(
            deployment.id, DeploymentUpdate(paused=True, tags=[*deployment.tags, _PAUSED_BY_SERVE_TAG])
        )


def last_applied(deployment: DeploymentResponse) -> Applied | None:
    definitions = (deployment.parameter_openapi_schema or {}).get("definitions", {})
    try:
        return Applied.model_validate(definitions.get(_APPLIED_KEY, {}).get("const"))
    except ValidationError:
        return None


def _find(client: SyncPrefectClient, definition: RunnerDeployment) -> DeploymentResponse | None:
    try:
        return client.read_deployment_by_name(definition.full_name)
    except ObjectNotFound:
        return None


def _create(client: SyncPrefectClient, definition: RunnerDeployment) -> UUID:
    """Until it is complete, the pause keeps the scheduler off it, and the version another `serve` that seeks copies."""
    flow_id = client.create_flow_from_name(str(definition.flow_name))
    return client.create_deployment(
        flow_id,
        definition.name,
        version=definition.version,
        paused=True,
        tags=[_PAUSED_BY_SERVE_TAG],
        enforce_parameter_schema=True,
    )


def _read_flow_deployments(client: SyncPrefectClient, name: str) -> list[DeploymentResponse]:
    found: list[DeploymentResponse] = []
    flow = FlowFilter(name=FlowFilterName(any_=[name]))
    while len(page := client.read_deployments(flow_filter=flow, limit=_PAGE_SIZE, offset=len(found))) == _PAGE_SIZE:
        found += page
    return found + page


def _infer_applied(definition: RunnerDeployment, deployment: DeploymentResponse) -> Applied:
    """For a deployment without a record. Where it shows no sign of an edit in the UI, the definition wins."""
    current, defined = deployment.parameters, definition.parameters
    saved_by_form = any(value in (None, "") for value in current.values())  # its form sent the empty fields too
    # An empty field shows no choice, so the definition fills it: it may have gained a gate since.
    parameters = only_set_in(defined, current) if saved_by_form else only_set_in(current, defined)
    oldest = min(deployment.schedules, key=lambda one: str(one.created), default=None)
    if oldest is None or not isinstance(oldest.schedule, CronSchedule) or cron_of(definition) is None:
        return Applied(name=definition.name, parameters=parameters)
    edited = (
        oldest.created and oldest.updated and (oldest.updated - oldest.created).total_seconds() > _SAME_WRITE_SECONDS
    )
    cron = cron_of(definition) if edited else oldest.schedule
    return Applied(name=definition.name, parameters=parameters, cron=cron, schedule_id=oldest.id)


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
    form.setdefault("definitions", {})[_APPLIED_KEY] = {"const": applied.model_dump(mode="json")}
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
