"""Reads a settings file, and says what is wrong with settings without repeating their values."""

import difflib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from leakgauge.errors import InputError, SettingsError

FORMAT_VERSION = 1
_MAX_CHARACTERS = 5_000_000
_SECRET = re.compile(r"(?:^|_)(?:api_?key|key|token|secret|password|authorization)$")

Model = TypeVar("Model", bound=BaseModel)


def read_settings(path: str | Path) -> dict[str, Any]:
    """From YAML or JSON. Top-level keys come back in snake case; `validate_settings` sees to the nested ones."""
    from leakgauge.load.settings_text import SettingsTextError, parse_settings

    try:
        values = parse_settings(_text_of(Path(path)), _snake_case)
    except SettingsTextError as error:
        problem = f"{path}{error}."
    else:
        version = values.pop("format_version", FORMAT_VERSION)
        if str(version) in (f"{FORMAT_VERSION}", f"{FORMAT_VERSION}.0"):
            return values
        problem = f"{path} has another format_version than {FORMAT_VERSION}; a newer one needs a newer leakgauge."
    raise SettingsError(problem)


def _text_of(path: Path) -> str:
    from leakgauge.load.encodings import is_damaged
    from leakgauge.load.files import InputFile
    from leakgauge.load.limits import too_long

    if not path.is_file():
        raise SettingsError(f"The settings file {path} {'is not a file' if path.exists() else 'does not exist'}.")
    try:
        text = InputFile(path, str(path)).head(_MAX_CHARACTERS + 1)
    except InputError:
        text = None
    if text is None or is_damaged(text):
        raise SettingsError(f"The settings file {path} cannot be read as text; check that it is readable UTF-8.")
    if len(text) > _MAX_CHARACTERS:
        raise SettingsError(f"The settings file {path} {too_long(_MAX_CHARACTERS)}.")
    return text


def validate_settings(model: type[Model], values: Mapping[str, Any]) -> Model:
    """Raises SettingsError with one sentence, on the first fault."""
    try:
        return model.model_validate(_respelled(dict(values), model, ()))
    except ValidationError as error:
        problem = _explain(error.errors(include_input=False, include_url=False), model)
    raise SettingsError(problem)  # outside the handler, so that the values do not travel as its context


def _snake_case(key: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", key)
    return re.sub(r"[\s_-]+", "_", spaced.casefold()).strip("_")


def _alternatives(annotation: Any) -> Iterator[Any]:
    """The types in a union, without Annotated and aliases."""
    annotation = getattr(annotation, "__value__", annotation)
    if hasattr(annotation, "__metadata__"):
        yield from _alternatives(annotation.__origin__)
    elif getattr(get_origin(annotation), "__name__", None) in ("Union", "UnionType"):
        yield from (one for part in get_args(annotation) for one in _alternatives(part))
    else:
        yield annotation


def _fields(annotation: Any) -> dict[str, list[Any]]:
    """The keys of the models in an annotation, each with its types."""
    fields: dict[str, list[Any]] = {}
    for model in _alternatives(annotation):
        if isinstance(model, type) and issubclass(model, BaseModel):
            for name, field in model.model_fields.items():
                for key in {name, *getattr(field.validation_alias, "choices", [field.validation_alias])} - {None}:
                    fields.setdefault(key, []).append(field.annotation)
    return fields


def _respelled(value: Any, annotation: Any, path: tuple[str, ...]) -> Any:
    """Puts keys into the model's spelling. The keys of a plain mapping are the user's own, and stay."""
    kinds = list(_alternatives(annotation))
    if type(value) in (int, float, bool) and str in kinds and not {int, float, bool, Any} & set(kinds):
        return str(value).lower()  # a sheet named 2024, a column named true
    inner = [get_args(kind) for kind in kinds if get_origin(kind) and get_args(kind)]
    if isinstance(value, list) and inner:
        return [_respelled(item, inner[0][0], path) for item in value]
    if not isinstance(value, dict):
        return value
    fields = _fields(annotation)
    if any(len(arguments) == 2 and arguments[1] is not ... for arguments in inner) or not fields:
        return {key: _respelled(item, inner[0][-1], path) for key, item in value.items()} if inner else value
    spellings = {name.replace("_", ""): name for name in fields}
    respelled = {}
    for key, item in value.items():
        name = spellings.get(_snake_case(str(key)).replace("_", ""), key)
        if name in respelled:
            raise SettingsError(f"The setting {'.'.join((*path, name))} is given twice.")
        respelled[name] = _respelled(item, fields[name][0], (*path, name)) if name in fields else item
    return respelled


def _explain(errors: list[ErrorDetails], model: type[BaseModel]) -> str:
    # A misspelled key is also a missing one, and the spelling is the cause.
    error = next((one for one in errors if one["type"] == "extra_forbidden"), errors[0])
    if error["type"] == "extra_forbidden":
        return _unknown_key(str(error["loc"][-1]), *_follow(error["loc"][:-1], model))
    name = _follow(error["loc"], model)[0]
    if error["type"] == "missing":
        return f"The setting {name} is required."
    context = error.get("ctx", {})
    if error["type"] == "union_tag_invalid":  # pydantic's own sentence quotes the value
        return f"The setting {name} must be one of {context['expected_tags']}."
    message = str(context["error"]) if error["type"] == "value_error" else error["msg"]
    message = re.sub(r"^(?:Input|String|Value|List|Tuple) should", "must", message).rstrip(".")
    message = re.sub(r"a valid (?:tuple|list|frozenset|set)", "a list", message).partition(", unable to")[0]
    if not name:
        return f"{message[:1].upper()}{message[1:]}."
    return (
        f"The setting {name} {message}." if message.startswith("must") else f"The setting {name} is wrong: {message}."
    )


def _follow(location: tuple[int | str, ...], model: type[BaseModel]) -> tuple[str, list[str]]:
    """The path of a setting and the keys allowed there. Steps that are no field may be the user's data."""
    path, fields = [], _fields(model)
    for step in location:
        if isinstance(step, int):
            path.append(f" (item {step + 1})")
        elif step in fields:
            path.append(f".{step}")
            kinds = [kind for annotation in fields[step] for kind in _alternatives(annotation)]
            kinds += [argument for kind in kinds for argument in get_args(kind)]
            fields = {name: types for kind in kinds for name, types in _fields(kind).items()}
    return "".join(path).lstrip("."), list(fields)


def _unknown_key(key: str, parent: str, known: list[str]) -> str:
    spelled = _snake_case(key)
    if _SECRET.search(spelled):
        return "Settings cannot hold a key or a password; keys come from the environment or a Prefect secret."
    under = f" under {parent}" if parent else ""
    if spelled in known:
        return f"The setting {spelled} does not go with the other settings{under}."
    near = difflib.get_close_matches(spelled, known, n=1, cutoff=0.6)
    # A line that slipped out of a list of names has become a key, so only one that looks like a setting is quoted.
    subject = f"The setting {key!r}" if re.fullmatch(r"[a-z][a-z_-]{0,40}\d?", key) else "A setting"
    if near:
        return f"{subject}{under} is not known; did you mean {near[0]!r}?"
    return f"{subject}{under} is not known; the settings are {', '.join(sorted(known))}."
