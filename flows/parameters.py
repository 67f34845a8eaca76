"""The flows' parameters, as the UI's form shows them.

They are flat, because Prefect merges overrides shallowly. It also stores them, so lists of names belong in the
settings file. A parameter that is left empty keeps the file's value.
"""

import functools
import inspect
import os
from collections.abc import Callable, Mapping
from inspect import Parameter
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, Field, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from leakgauge.flows.credentials import refusing_credentials
from leakgauge.formats.settings import InputSettings
from leakgauge.model.settings import Command, OfferedSetting, offered_settings
from leakgauge.settings import RunSettings, load_settings

Result = TypeVar("Result")
PRIVATE_SETTINGS = ("allow", "deny", "patterns", "public_people")
"""These hold values from the data, so they can be no parameters."""
_FIRST_IN_FORM = ("text_column", "columns", "id_column", "strategy", "min_hidden")
"""All that a first run needs. The other settings follow the settings file, by topic."""


def _field(title: str, description: str, **schema: Any) -> Any:
    """Prefect replaces a field's own title with the parameter's name. The form shows both texts without markup."""
    return Field(description=description, json_schema_extra={"title": title, **schema})


def _address_field(title: str, description: str, **schema: Any) -> Any:
    return _field(title, description, **refusing_credentials("input"), **schema)


def _trim(text: str) -> str:
    """Pasted text often brings a space along. A file whose name really has one is still found."""
    return text if os.path.lexists(text) else text.strip() or text  # emptied, it would mean "not set"


_Trimmed = Annotated[str, AfterValidator(_trim)]
# The form would show None as a tab of its own, so the schema omits it and an empty value means "not set".
_None = SkipJsonSchema[None]
# A form saves any switch that it shows, and "off" would override the settings file. So the first tab holds none.
_SWITCH_SCHEMA = WithJsonSchema(
    {"anyOf": [{"title": "Not set", "type": "string", "enum": [""]}, {"title": "Set", "type": "boolean"}]}
)
_PAIRS_SCHEMA = WithJsonSchema(
    {"anyOf": [{"title": "List", "type": "array", "items": {"type": "string"}}, {"title": "JSON", "type": "object"}]}
)

Input = Annotated[
    _Trimmed,
    _address_field("Input", 'A file, a folder, a pattern, an address such as s3://bucket/x, sql:TABLE, or "sample".'),
]
Out = Annotated[_Trimmed, _address_field("Output folder", "Where the results go: a folder or an address.")]
FolderPerRun = Annotated[bool, _field("Folder per run", "Give each run a subfolder of its own.")]
Config = Annotated[
    _Trimmed,
    _address_field(
        "Settings file", "A YAML file, which the form's fields override. A first run needs nothing from here on."
    ),
]
MoreSettings = Annotated[
    dict[str, Any] | _None,
    _field(
        "More settings",
        "Any other key of the settings file, but for allow, deny, patterns and public_people: "
        "Prefect stores what you enter here.",
        default={},
        propertyNames={"not": {"enum": list(PRIVATE_SETTINGS)}},
    ),
]

AnonymizedColumn = Annotated[
    list[str] | _None, _field("Anonymized columns", "Columns that hold another tool's anonymized text.", default=[])
]
Spans = Annotated[
    list[_Trimmed] | _None, _address_field("Span files", "Files that hold another tool's spans, by id.", default=[])
]

Gold = Annotated[_Trimmed, _address_field("Gold", "A file or folder of gold spans, in any gold format.")]
Predicted = Annotated[
    _Trimmed, _address_field("Predictions", "A file or folder of predicted spans, in any gold format.")
]
ScoresOut = Annotated[
    _Trimmed | _None, _address_field("Output folder", "Where the scores and each error go.", default="")
]
Lenient = Annotated[bool, _field("Lenient", "Read ill-formed tags as conlleval does, instead of giving no credit.")]
LabelAliases = Annotated[
    dict[str, str] | _None, _field("Label aliases", "Your own names, each with the label it stands for.", default={})
]
EntityLabels = Annotated[list[str] | _None, _field("Labels", "Score only these. By default all.", default=[])]
GoldSettings = Annotated[
    InputSettings | None, _field("How to read the gold", "Needed only where it cannot be detected from the file.")
]


def with_setting_parameters(command: Command) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Replace a flow's keyword-only `settings` parameter with `config`, the command's options and `more_settings`."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        own = inspect.signature(function)
        signature = own.replace(parameters=_insert_setting_parameters(own.parameters, command))

        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Result:
            call = signature.bind(*args, **kwargs)
            call.apply_defaults()
            passed_on = {name: value for name, value in call.arguments.items() if name in own.parameters}
            return function(**passed_on, settings=settings_from(call.arguments))

        wrapper.__signature__ = signature  # type: ignore[attr-defined]
        return wrapper

    return decorate


def settings_from(parameters: Mapping[str, Any]) -> RunSettings:
    named = {setting.name: parameters.get(setting.name) for setting in offered_settings(RunSettings)}
    return load_settings(parameters["config"], parameters["more_settings"] or {}, named)


def _insert_setting_parameters(own: Mapping[str, Parameter], command: Command) -> list[Parameter]:
    offered = {
        setting.name: _setting_parameter(setting, title)
        for setting in offered_settings(RunSettings)
        if (title := setting.option.form_title) and command in setting.option.commands
    }
    first = [offered.pop(name) for name in _FIRST_IN_FORM if name in offered]
    settings = [
        *first,
        _parameter("config", Config, ""),
        *offered.values(),
        _parameter("more_settings", MoreSettings, None),
    ]
    return [parameter for name in own for parameter in (settings if name == "settings" else [own[name]])]


def _setting_parameter(setting: OfferedSetting, title: str) -> Parameter:
    name, value_type = setting.name, setting.value_type
    description = f"{setting.help} {setting.option.form_hint}".strip().replace("`", '"')
    topic = "" if name in _FIRST_IN_FORM else f"{setting.option.panel}: "
    field = functools.partial(_field, title, topic + description, **refusing_credentials(name))
    if setting.choices:
        choices = Literal[("", *setting.choices)]  # type: ignore[valid-type]
        captions = {"x-enum-varnames": ["not set", *setting.choices]}
        return _parameter(name, Annotated[choices | _None, field(default="", **captions)], None)
    if setting.schema.get("type") == "object":  # as in the settings file, or as the flag's values
        return _parameter(name, Annotated[list[str] | dict[str, Any] | _None, _PAIRS_SCHEMA, field(default=[])], None)
    if value_type == list[str]:
        return _parameter(name, Annotated[list[str] | _None, field(default=[])], None)
    if value_type is bool:
        return _parameter(name, Annotated[bool | Literal[""] | None, _SWITCH_SCHEMA, field(default="")], None)
    if value_type is not str:
        return _parameter(name, Annotated[value_type | None, _nullable_field_schema(setting), field()], None)
    if setting.option.clearable:
        return _parameter(name, Annotated[_Trimmed | None, _nullable_field_schema(setting), field(default=None)], "")
    # A header may have the space too. The summary is part of the judge's prompt, and so of what makes runs comparable.
    text = str if name in ("id_column", "data_summary") else _Trimmed
    return _parameter(name, Annotated[text, field()], "")


def _nullable_field_schema(setting: OfferedSetting) -> WithJsonSchema:
    """Two tabs. The second overrides a deployment's value, which an emptied field would not."""
    value = {key: setting.schema[key] for key in ("type", "minimum", "maximum") if key in setting.schema}
    return WithJsonSchema({"anyOf": [{"title": "Set", **value}, {"title": "Not set", "type": "null"}]})


def _parameter(name: str, annotation: object, default: object) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
