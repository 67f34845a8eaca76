"""Describes the public interface of the installed leakgauge as JSON. Run as a script, it prints that."""

import inspect
import json
from pkgutil import resolve_name

from pydantic import AliasChoices, BaseModel
from pydantic_core import to_jsonable_python
from typer.main import get_command

import leakgauge.errors
from leakgauge.cli.app import app

# What the manual, the examples and the model card name, beside the exports and the errors.
DOCUMENTED = (
    *(f"leakgauge.flows.{name}.{name}" for name in ("audit", "evaluate", "score", "train")),
    *("leakgauge.classifier.describe_classifier", "leakgauge.classifier.load_classifier"),
    *("leakgauge.deployments", "leakgauge.flows", "leakgauge.tasks", "leakgauge.measure.scores.files.score_files"),
    "leakgauge.cli.main",
)
STRATEGIES = ("Annotate", "Encrypt", "Hash", "Mask", "Placeholder", "Redact", "Rewrite", "Substitute")
SETTINGS = {
    "run": "leakgauge.settings.RunSettings",
    "roles": "leakgauge.llm.settings.Roles",
    "deployment": "leakgauge.settings.deployments.Definition",
    "recipe": "leakgauge.train.settings.TrainSettings",
    "corpus": "leakgauge.train.settings.Corpus",
    **{name.lower(): f"leakgauge.anonymize.settings.{name}" for name in STRATEGIES},
}
"""The model behind each section of a settings file. The keys are promised, and these paths are not."""


def need(required, default):
    return {"required": True} if required else {"default": to_jsonable_python(default)}


def describe_signature(function):
    parameters = inspect.signature(function).parameters.values()
    named = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    return {
        "order": [one.name for one in named if one.kind != one.KEYWORD_ONLY],
        "parameters": {one.name: need(one.default is one.empty, one.default) for one in named},
    }


def describe_settings(model):
    keys = {}
    for name, field in model.model_fields.items():
        aliases = field.validation_alias.choices if isinstance(field.validation_alias, AliasChoices) else []
        default = None if field.is_required() else field.get_default(call_default_factory=True)
        keys |= dict.fromkeys([name, *aliases], need(field.is_required(), default))
    return {"parameters": keys}


def describe_class(cls):
    if issubclass(cls, BaseModel):
        return describe_settings(cls)
    if issubclass(cls, Exception):
        return {"bases": {base.__name__: {} for base in cls.__mro__[1:]}}
    members = {name: value for name, value in inspect.getmembers(cls) if not name.startswith("_")}
    return describe_signature(cls) | {
        "members": {name: describe_signature(value) if callable(value) else {} for name, value in members.items()}
    }


def describe_import(path):
    value = resolve_name(path)
    if inspect.ismodule(value):
        return {}
    if inspect.isclass(value):
        return describe_class(value)
    return {"flow": value.name, **describe_signature(value.fn)} if hasattr(value, "fn") else describe_signature(value)


def describe_option(option):
    return need(option.required, option.default) | {"repeats": option.multiple or option.nargs == -1}


def describe_commands(command, name="leakgauge"):
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    flags = {
        flag: describe_option(one) | {"takes_value": not one.is_flag}
        for one in command.params
        if one.param_type_name == "option"
        for flag in (*one.opts, *one.secondary_opts)
    }
    by_place = {f"argument {place}": describe_option(one) for place, one in enumerate(arguments, 1)}
    commands = {name: {"parameters": by_place | flags}}
    for verb, subcommand in getattr(command, "commands", {}).items():
        commands |= describe_commands(subcommand, f"{name} {verb}")
    return commands


def describe_interface():
    errors = inspect.getmembers(leakgauge.errors, lambda one: getattr(one, "__module__", None) == "leakgauge.errors")
    paths = [
        *(f"leakgauge.{name}" for name in leakgauge.__all__),
        *(f"leakgauge.errors.{name}" for name, _ in errors if not name.startswith("_")),
        *DOCUMENTED,
    ]
    return {
        **{path: describe_import(path) for path in paths},
        **describe_commands(get_command(app)),
        **{f"settings of {name}": describe_settings(resolve_name(path)) for name, path in SETTINGS.items()},
    }


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(part)}" for name, part in describe_interface().items()]
    print("{", ",\n".join(lines), "}", sep="\n")
