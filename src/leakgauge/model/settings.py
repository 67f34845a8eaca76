"""What all settings share, and how one is offered as a flag and a flow parameter."""

from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Rejects unknown keys, and keeps values out of errors: a deny list holds personal data."""

    model_config = ConfigDict(
        coerce_numbers_to_str=True,  # a series named 2024
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
        use_attribute_docstrings=True,
        validate_by_name=True,
        validate_by_alias=True,
    )


Command = Literal["run", "audit", "preview", "score", "restore", "fetch", "clear", "mask", "api"]
REPLACING: tuple[Command, ...] = ("run", "preview", "mask", "api")
"""The commands that detect and replace."""
Panel = Literal["Input", "Sources", "Anonymizing", "Judging", "Gates", "Running"]

_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list[str]}


@dataclass(frozen=True)
class Option:
    """The field's docstring is the help text. Prefect stores options, so none may hold values from the data."""

    panel: Panel
    """Its section in `--help`."""
    _: KW_ONLY
    commands: tuple[Command, ...] = ("run", "audit", "preview")
    metavar: str | None = None
    form_title: str | None = None
    """Makes it a parameter of its commands' flows. Without a title, they take it through `more_settings`."""
    form_hint: str = ""
    """What the form adds to the help text, since it shows no metavar."""
    clearable: bool = False
    """Gives a text in the form a "Not set" tab, which overrides a deployment's value. Numbers always have one."""
    name: str | None = None
    """An alias of the field, to offer in place of its name."""
    flag: str | None = None
    """Where the flag is not the name: a repeated flag is singular."""
    value_type: type | None = None
    """By default the field's type, or the first of a union."""
    choices: tuple[str, ...] = ()
    """By default those of a Literal."""


@dataclass(frozen=True)
class OfferedSetting:
    """An `Option`, completed from its field."""

    option: Option
    name: str
    help: str
    value_type: Any
    choices: tuple[str, ...]
    schema: dict[str, Any]
    """The JSON schema of a value."""


@cache
def offered_settings(model: type[BaseModel]) -> tuple[OfferedSetting, ...]:
    """The settings that have an `Option`, in the order of their help panels."""
    schemas = model.model_json_schema(by_alias=False)["properties"]
    offered = [
        _complete(option, name, schemas[name])
        for name, field in model.model_fields.items()
        for option in field.metadata
        if isinstance(option, Option)
    ]
    return tuple(sorted(offered, key=lambda setting: get_args(Panel).index(setting.option.panel)))


def _complete(option: Option, name: str, field_schema: dict[str, Any]) -> OfferedSetting:
    schema = field_schema.get("anyOf", [field_schema])[0]
    if "description" not in field_schema:
        raise TypeError(f"The option {name} needs a docstring, which is its help text.")
    if not option.value_type and schema.get("type") not in _TYPES:
        raise TypeError(f"The option {name} has a type that no flag can take: give it a value_type.")
    return OfferedSetting(
        option,
        name=option.name or name,
        help=field_schema["description"].replace("\n", " "),
        value_type=option.value_type or _TYPES[schema["type"]],
        choices=option.choices or tuple(schema.get("enum", ())),
        schema=schema,
    )
