"""What the commands share: exit statuses, options, and the flags that are made from the settings' fields."""

import functools
import inspect
from collections.abc import Callable
from enum import IntEnum
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from leakgauge.model.settings import OfferedSetting, offered_settings
from leakgauge.settings import RunSettings

Input = Annotated[
    str,
    Argument(help="A file, a folder, a quoted pattern, an address such as s3://bucket/x, sql:TABLE, or `sample`."),
]
Out = Annotated[
    str,
    Option(
        "--out", "-o", help="The output folder or address. It must be new, empty or an earlier run's.", metavar="DIR"
    ),
]
Config = Annotated[Path | None, Option("--config", "-c", help="A YAML or JSON file of settings.", metavar="FILE")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Show Prefect's logs.")]


class Status(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_USAGE = 2
    INCOMPLETE = 3
    """Done, but some records failed or went unjudged."""
    BROKE = 4
    """Could not finish, as on a full disk."""


def with_setting_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Add a flag for each setting that is offered to the command. Its `**given` receives those that the user gave."""
    offered = [setting for setting in offered_settings(RunSettings) if command.__name__ in setting.option.commands]
    flags = {setting.name: _flag(setting) for setting in offered}
    signature = inspect.signature(command)
    own = [parameter for parameter in signature.parameters.values() if parameter.kind is not Parameter.VAR_KEYWORD]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        command(**{name: value for name, value in arguments.items() if name not in flags or value is not None})

    wrapper.__signature__ = signature.replace(parameters=[*own, *flags.values()])  # type: ignore[attr-defined]
    return wrapper


def _flag(setting: OfferedSetting) -> Parameter:
    option = Option(
        *filter(None, [setting.option.flag]),
        help=_help(setting),
        metavar=setting.option.metavar,
        rich_help_panel=setting.option.panel,
        show_default=False,
    )
    annotation = Annotated[setting.value_type | None, option]  # type: ignore[name-defined]
    return Parameter(setting.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _help(setting: OfferedSetting) -> str:
    if setting.choices:
        return f"{setting.help} Choices: {', '.join(setting.choices)}."
    return f"{setting.help} Repeatable." if setting.value_type == list[str] else setting.help
