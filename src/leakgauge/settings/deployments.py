"""Deployment definitions: a YAML file for each, which gives the deployment its name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self
from zoneinfo import available_timezones

from pydantic import Field, field_validator, model_validator

from leakgauge.errors import SettingsError
from leakgauge.model.settings import Settings
from leakgauge.settings.files import read_settings, validate_settings

PRIVATE_SETTINGS = ("allow", "deny", "patterns", "public_people")
"""These hold values from the data, and Prefect stores a flow's parameters."""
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
    parameters: dict[str, Any] = Field(default={}, repr=False)
    """The values with which the UI's form opens, and with which scheduled runs start."""

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name is not None and name not in available_timezones():
            raise ValueError("must name a time zone, such as Europe/Oslo or UTC")
        return name

    @model_validator(mode="after")
    def _reject_private_settings(self) -> Self:
        for key, value in self.parameters.items():
            is_nested = _without_separators(key) == "moresettings" and isinstance(value, dict)
            for name in map(_without_separators, value if is_nested else [key]):
                if name in PRIVATE_SETTINGS:
                    raise ValueError(f"Prefect stores parameters, so {name} belongs in the file that `config` names")
        return self


def _without_separators(key: str) -> str:
    """Settings are recognized in any letter case, and with any separators."""
    return re.sub(r"[\W_]", "", key.casefold())


def read_definitions(folder: Path) -> dict[Path, Definition]:
    """Read every YAML file in the folder, except prefect.yaml and the settings files that definitions name."""
    if not folder.is_dir():
        raise SettingsError(f"{folder} is not a folder: give --deployments a folder of YAML definitions.")
    contents = {file: read_settings(file) for file in sorted(folder.iterdir()) if _may_be_definition(file)}
    settings_files = {(folder / _settings_file_of(values)).resolve() for values in contents.values()}
    definitions: dict[Path, Definition] = {}
    for file, values in contents.items():
        if "flow" in values or file.resolve() not in settings_files:
            with naming_file_in_errors(file):
                _check_name(file.stem, taken=[other.stem for other in definitions])
                definitions[file] = validate_settings(Definition, values)
    if not definitions:
        raise SettingsError(f"The folder {folder} holds no YAML definition.")
    return definitions


@contextmanager
def naming_file_in_errors(file: Path) -> Iterator[None]:
    """Name the definition in any error about its settings."""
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
