"""From YAML definitions to Prefect deployments. All that can be checked without a server is checked here."""

import asyncio
import inspect
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, Literal, Self
from zoneinfo import available_timezones

from prefect import Flow
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.server.schemas import schedules as scheduler
from prefect.types.entrypoint import EntrypointType
from pydantic import Field, create_model, field_validator, model_validator
from tzlocal import get_localzone_name

from leakgauge.errors import InputError, SettingsError
from leakgauge.flows.audit import audit
from leakgauge.flows.evaluate import evaluate
from leakgauge.flows.parameters import PRIVATE_SETTINGS, settings_from
from leakgauge.flows.score import score
from leakgauge.formats.addresses import check_addresses, is_remote
from leakgauge.model.settings import Settings
from leakgauge.settings import SETTING_NAMES, read_settings, setting_name, validate_settings
from leakgauge.storage.files import home
from leakgauge.storage.run_folder import check_run_folder

_FLOWS: dict[str, Flow[..., Any]] = {"evaluate": evaluate, "audit": audit, "score": score}
_WORK_POOL_FILE = "prefect.yaml"
_NAME = re.compile(r"\w[\w .-]*")


class Definition(Settings):
    flow: Literal["evaluate", "audit", "score"]
    description: str | None = None
    """Shown in the UI."""
    cron: str | None = Field(default=None, min_length=1)
    """When to run. Without it, the deployment runs on demand only."""
    timezone: str | None = None
    """The schedule's time zone, such as Europe/Oslo. By default, this machine's."""
    only_if_exists: str | None = None
    """A local path. The deployment is not served if it is missing at the start."""
    parameters: dict[str, Any] = Field(default={}, repr=False)
    """The values with which the UI's form opens, and with which scheduled runs start."""

    @field_validator("only_if_exists", "parameters")
    @classmethod
    def _expand_home(cls, value: object) -> object:
        return _with_home(value)

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name is not None and name not in available_timezones():
            raise ValueError("must name a time zone, such as Europe/Oslo or UTC")
        return name

    @model_validator(mode="after")
    def _reject_private_settings(self) -> Self:
        for key, value in self.parameters.items():
            is_nested = setting_name(key) == "more_settings" and isinstance(value, dict)
            for name in map(setting_name, value if is_nested else [key]):
                if name in PRIVATE_SETTINGS:
                    raise ValueError(f"Prefect stores parameters, so {name} belongs in the file that `config` names")
        return self


def _with_home(value: object) -> object:
    if isinstance(value, dict):
        return {name: _with_home(one) for name, one in value.items()}
    return value.replace("$LEAKGAUGE_HOME", str(home())) if isinstance(value, str) and "$" in value else value


def read_definitions(folder: Path) -> dict[Path, Definition]:
    """Read every YAML file in the folder, except prefect.yaml and the settings files that definitions name."""
    if not folder.is_dir():
        raise SettingsError(f"{folder} is not a folder: give --deployments a folder of YAML definitions.")
    contents = {file: read_settings(file) for file in sorted(folder.iterdir()) if _may_be_definition(file)}
    settings_files = {(folder / _settings_file_of(values)).resolve() for values in contents.values()}
    definitions: dict[Path, Definition] = {}
    for file, values in contents.items():
        if "flow" in values or file.resolve() not in settings_files:
            with _naming_file_in_errors(file):
                _check_name(file.stem, taken=[other.stem for other in definitions])
                definitions[file] = validate_settings(Definition, values)
    if not definitions:
        raise SettingsError(f"The folder {folder} holds no YAML definition.")
    return definitions


@contextmanager
def _naming_file_in_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        raise SettingsError(f"{file}: {error}") from None


def _may_be_definition(file: Path) -> bool:
    return file.suffix.lower() in (".yaml", ".yml") and file.name != _WORK_POOL_FILE and not file.name.startswith(".")


def _settings_file_of(values: dict[str, Any]) -> str:
    parameters = values.get("parameters")
    return str(parameters.get("config", "")) if isinstance(parameters, dict) else ""


def _check_name(name: str, taken: list[str]) -> None:
    if not _NAME.fullmatch(name):
        raise SettingsError("The file's name is the deployment's: use letters, digits, spaces, dots and dashes only.")
    if name in taken:
        raise SettingsError(f"Another file defines a deployment named {name} too.")


def build_deployments(definitions: Mapping[Path, Definition], out: Path) -> list[RunnerDeployment]:
    """Relative paths start from the working directory, as they will in the runs."""
    deployments = []
    for file, definition in definitions.items():
        if definition.only_if_exists and not _absolute(definition.only_if_exists).exists():
            continue
        with _naming_file_in_errors(file):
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
