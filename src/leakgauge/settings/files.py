"""Reads a settings file, and says what is wrong with settings without repeating their values."""

import difflib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, JsonValue, ValidationError
from pydantic_core import ErrorDetails

from leakgauge.errors import InputError, SettingsError

FORMAT_VERSION = 1
_MAX_CHARACTERS = 5_000_000
_NOT_TEXT = (int, float, bool)
_SECRET_NAME = re.compile(r"(?:^|_)(?:api_?key|key|token|secret|password|authorization)$")

Model = TypeVar("Model", bound=BaseModel)


def read_settings(path: str | Path) -> dict[str, Any]:
    """From YAML or JSON. Top-level keys come back in snake case; `validate_settings` converts the nested ones."""
    from leakgauge.settings.parsing import SettingsTextError, parse_settings

    try:
        values = parse_settings(_read_text(Path(path)), _snake_case)
    except SettingsTextError as error:
        problem = f"{path}{error}."
    else:
        version = values.pop("format_version", FORMAT_VERSION)
        if str(version) in (f"{FORMAT_VERSION}", f"{FORMAT_VERSION}.0"):
            return values
        problem = f"{path} has another format_version than {FORMAT_VERSION}; a newer one needs a newer leakgauge."
    raise SettingsError(problem)


def _read_text(path: Path) -> str:
    from leakgauge.formats.encodings import is_damaged
    from leakgauge.formats.files import InputFile
    from leakgauge.model.limits import too_long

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
        return model.model_validate(_normalize_spelling(dict(values), [model], ()))
    except ValidationError as error:
        problem = _error_message(error.errors(include_input=False, include_url=False), model)
    raise SettingsError(
        problem
    )  # outside the handler, so that pydantic's error, which holds the values, is not chained


def _snake_case(key: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", key)
    return re.sub(r"[\s_-]+", "_", spaced.casefold()).strip("_")


def _union_members(annotations: Iterable[Any]) -> list[Any]:
    """The types in unions, without Annotated."""
    kinds = []
    for annotation in annotations:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin in (Annotated, Union, UnionType):
            kinds += _union_members(arguments[:1] if origin is Annotated else arguments)
        else:
            kinds.append(annotation)
    return kinds


def _field_types(annotations: Iterable[Any]) -> dict[str, list[Any]]:
    """The keys of the models among these types, each with its own types."""
    fields: dict[str, list[Any]] = {}
    for model in _union_members(annotations):
        if isinstance(model, type) and issubclass(model, BaseModel):
            for name, field in model.model_fields.items():
                for key in {name, *getattr(field.validation_alias, "choices", [field.validation_alias])} - {None}:
                    fields.setdefault(key, []).extend(_union_members([field.annotation]))
    return fields


def _item_types(kinds: Iterable[Any]) -> list[Any]:
    """The types of the items of collections, and of the values of mappings."""
    return _union_members(argument for kind in kinds if get_origin(kind) is not Literal for argument in get_args(kind))


def _normalize_spelling(value: Any, kinds: list[Any], path: tuple[str, ...]) -> Any:
    """Puts keys and choices into the model's spelling. The keys of a plain mapping are the user's own, and stay."""
    if Any in kinds or JsonValue in kinds:
        return value
    if isinstance(value, list):
        return [_normalize_spelling(item, _item_types(kinds), path) for item in value]
    if isinstance(value, dict):
        if (fields := _field_types(kinds)) and not any(get_origin(kind) is dict for kind in kinds):
            return _normalize_keys(value, fields, path)
        return {key: _normalize_spelling(item, _item_types(kinds), path) for key, item in value.items()}
    if isinstance(value, str):
        named = [*kinds, *_field_types(kinds).get("kind", [])]  # a strategy may be given by its kind alone
        choices = [choice for kind in named if get_origin(kind) is Literal for choice in get_args(kind)]
        return value if str in kinds else next((one for one in choices if one == _snake_case(value)), value)
    wants_text = (str in kinds or Path in kinds) and not any(kind in _NOT_TEXT for kind in kinds)
    if wants_text and type(value) in _NOT_TEXT:
        return str(value).lower()  # a sheet named 2024, a column named true
    return value


def _normalize_keys(values: dict[Any, Any], fields: dict[str, list[Any]], path: tuple[str, ...]) -> dict[Any, Any]:
    spellings = {name.replace("_", ""): name for name in fields}
    respelled = {}
    for key, value in values.items():
        name = spellings.get(_snake_case(str(key)).replace("_", ""))
        if name is None:
            respelled[key] = value
        elif name in respelled:
            raise SettingsError(f"The setting {'.'.join((*path, name))} is given twice.")
        elif value is not None or NoneType in fields[name]:  # a list with every line commented out is left unset
            respelled[name] = _normalize_spelling(value, fields[name], (*path, name))
    return respelled


def _error_message(errors: list[ErrorDetails], model: type[BaseModel]) -> str:
    # Unknown keys come first: a misspelled key is also reported as a missing one.
    if unknown := next((one["loc"] for one in errors if one["type"] == "extra_forbidden"), None):
        return _unknown_key_message(str(unknown[-1]), *_setting_at(unknown[:-1], model))
    # A union gives an error for each member. The most deeply nested one is for the member that the user meant.
    error = max((one for one in errors if one["loc"][:1] == errors[0]["loc"][:1]), key=lambda one: len(one["loc"]))
    name = _setting_at(error["loc"], model)[0]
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


def _setting_at(location: tuple[int | str, ...], model: type[BaseModel]) -> tuple[str, list[str]]:
    """A setting's path and the keys allowed there. Parts that are no field may be user data, and are left out."""
    path, fields = [], _field_types([model])
    for step in location:
        if isinstance(step, int):
            path.append(f" (item {step + 1})")
        elif step in fields:
            path.append(f".{step}")
            fields = _field_types([*fields[step], *_item_types(fields[step])])
    return "".join(path).lstrip("."), list(fields)


def _unknown_key_message(key: str, parent: str, known: list[str]) -> str:
    spelled = _snake_case(key)
    if _SECRET_NAME.search(spelled) and not difflib.get_close_matches(spelled, known, cutoff=0.9):
        return "Settings cannot hold a key or a password; keys come from the environment or a Prefect secret."
    under = f" under {parent}" if parent else ""
    if spelled in known:
        return f"The setting {spelled} does not go with the other settings{under}."
    near = difflib.get_close_matches(spelled, known, n=1, cutoff=0.65)
    # A wrongly indented name from a deny list parses as a key, so only a key that looks like a setting is quoted.
    subject = f"The setting {key!r}" if re.fullmatch(r"[a-z][a-z_-]{0,40}\d?", key) else "A setting"
    if near:
        return f"{subject}{under} is not known; did you mean {near[0]!r}?"
    return f"{subject}{under} is not known; the settings are {', '.join(sorted(known))}."
