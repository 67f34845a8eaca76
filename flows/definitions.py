"""From definitions to Prefect deployments. All that can be checked without a server is checked here."""

import asyncio
import inspect
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from prefect import Flow
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.server.schemas import schedules as scheduler
from prefect.types.entrypoint import EntrypointType
from pydantic import create_model
from tzlocal import get_localzone_name

from leakgauge.errors import InputError, SettingsError
from leakgauge.flows.audit import audit
from leakgauge.flows.evaluate import evaluate
from leakgauge.flows.parameters import settings_from
from leakgauge.flows.score import score
from leakgauge.formats.addresses import check_addresses, is_remote
from leakgauge.model.settings import Settings
from leakgauge.settings import SETTING_NAMES
from leakgauge.settings.deployments import Definition, naming_file_in_errors
from leakgauge.settings.files import validate_settings
from leakgauge.storage.run_folder import check_run_folder

_FLOWS: dict[str, Flow[..., Any]] = {"evaluate": evaluate, "audit": audit, "score": score}


def build_deployments(definitions: Mapping[Path, Definition], out: Path) -> list[RunnerDeployment]:
    """Relative paths start from the working directory, as they will in the runs."""
    deployments = []
    for file, definition in definitions.items():
        with naming_file_in_errors(file):
            deployment = RunnerDeployment.from_flow(
                _FLOWS[definition.flow],
                name=file.stem,
                description=definition.description,
                parameters=_parameters(definition, out / file.stem),
                schedules=[_schedule(definition.cron, definition.timezone)] if definition.cron else [],
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
        deployments.append(deployment)
    return deployments


def cron_of(deployment: RunnerDeployment) -> CronSchedule | None:
    return next((one.schedule for one in deployment.schedules or [] if isinstance(one.schedule, CronSchedule)), None)


def form_of(deployment: RunnerDeployment) -> dict[str, Any]:
    """Without defaults: a schedule's form would save them as overrides, and so switch the deployment's gates off."""
    schema = deepcopy(_FLOWS[str(deployment.flow_name)].parameters.model_dump_for_openapi())
    for model in (schema, *schema.get("definitions", {}).values()):
        for field in model.get("properties", {}).values():
            field.pop("default", None)
    return schema


def _parameters(definition: Definition, out: Path) -> dict[str, Any]:
    signature = inspect.signature(_FLOWS[definition.flow].fn).parameters
    if "more_settings" in signature and (misplaced := SETTING_NAMES & definition.parameters.keys() - signature.keys()):
        raise SettingsError(f"The setting {min(misplaced)} goes under more_settings, or in the settings file.")
    fields: dict[str, Any] = {name: (parameter.annotation, None) for name, parameter in signature.items()}
    model = create_model("Parameters", __base__=Settings, **fields)
    given = validate_settings(model, definition.parameters).model_dump(mode="json", exclude_none=True)
    remote = is_remote(given.get("out", ""))
    parameters = {
        "folder_per_run": True,
        **given,
        "out": given["out"] if remote else str(_absolute(given.get("out") or out)),
    }
    # An on-demand deployment may leave its input to the form.
    for name, parameter in signature.items():
        if definition.cron and parameter.default is parameter.empty and not parameters.get(name):
            raise SettingsError(f"A scheduled deployment needs the parameter {name}.")
    if definition.cron and definition.flow == "audit" and not (given.get("anonymized_column") or given.get("spans")):
        raise SettingsError("A scheduled audit needs the parameter anonymized_column or spans.")
    if "config" in signature:
        settings_from({"config": "", "more_settings": None, **parameters})
    try:
        check_addresses(given.get("input"), given.get("out"), *given.get("spans", ()))
        if not remote:
            check_run_folder(Path(parameters["out"], "a run" if parameters["folder_per_run"] else ""), [])
        elif definition.flow == "score":
            raise SettingsError("The score flow writes to a local folder only.")
    except InputError as error:
        raise SettingsError(str(error)) from None
    return parameters


def _absolute(path: str | Path) -> Path:
    return Path(path).expanduser().absolute()


def _schedule(cron: str, timezone: str | None) -> CronSchedule:
    try:
        asyncio.run(scheduler.CronSchedule(cron=cron).get_dates(n=1))  # February 30 parses, and fails only here
    except ValueError:
        raise SettingsError('The setting cron must be a cron expression that falls due, such as "0 2 * * *".') from None
    return CronSchedule(cron=cron, timezone=timezone or _local_zone())


def _local_zone() -> str:
    """UTC on a machine whose zone has no name."""
    try:
        return CronSchedule(cron="@daily", timezone=get_localzone_name()).timezone or "UTC"
    except (LookupError, ValueError):
        return "UTC"
