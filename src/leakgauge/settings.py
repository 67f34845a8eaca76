"""The flat settings that users fill in, and how a file of them is read. No error repeats a setting's value."""

import difflib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import yaml
from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from leakgauge.anonymize.columns import as_column_types
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.detect.settings import DetectorSettings
from leakgauge.errors import SettingsError
from leakgauge.formats.encodings import find_encoding
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source_settings import SourceSettings
from leakgauge.measure.settings import EvaluateConfig, GateSettings
from leakgauge.model import limits
from leakgauge.model.settings import REPLACING, Option

FORMAT_VERSION = 1
_CHOICES = ("policy", "strategy", "matching")
"""Their values are taken in any letter case."""
_SECRET_NAME = re.compile(r"(?:^|_)(?:api_?key|key|token|secret|password|authorization)$")
_MOST_VALUES = 1_000_000
_KEYWORDS = ("", "~", "null", "true", "false")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,30})(?P<fraction>(\.\d+)?([eE][-+]?\d\d?)?)", re.ASCII)
# YAML would blame another line for these, or read them as part of a value, so that a deny list's names run together.
_FALSE_SYNTAX = {
    r"^[ \t-]*\xa0|^[ \t]*//": "starts with a no-break space or with //; use plain spaces and #",
    r"^[ \t]*[\w-]+:\xa0": "has a no-break space after its colon; use a plain one",
    r"^```": "is a Markdown fence; take it out",
}
_SURROGATE_PAIR = re.compile(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)

Model = TypeVar("Model", bound=BaseModel)


class AnonymizerConfig(InputSettings, DetectorSettings, StrategySettings, EvaluateConfig):
    """What to find and how to replace it."""

    data_summary: Annotated[str | None, Option("Anonymizing", form_title="Data summary")] = None
    """What the data is, to help an LLM read its values. Put no personal data here."""
    corrections: Annotated[
        tuple[str, ...], Option("Anonymizing", commands=REPLACING, metavar="RUN", form_title="Corrections")
    ] = ()
    """The folder of a reviewed run. Values marked there as leaks are masked, and those marked harmless are left."""
    batch_size: int = Field(default=1000, ge=1)
    """The most records in a batch."""
    cache_dir: Annotated[Path | None, Option("Running", commands=("run", "audit", "clear"), metavar="DIR")] = None
    """Where the cache is kept, if not under LEAKGAUGE_HOME. On Dask, a folder that all workers share."""
    cache_days: float = Field(default=7, gt=0)
    """Days after its last use that a cache entry is deleted."""

    @property
    def batches_in_flight(self) -> int:
        """Enough to keep two cores busy, and to have the next LLM requests ready when a batch ends."""
        concurrency = max((model.concurrency for model in self.models.values()), default=0)
        return min(4 + concurrency // 4, 32)

    @property
    def rates_rewrites(self) -> bool:
        return self.rewrites and self.roles.rewrite_judge is not None

    @field_validator("corrections", mode="before")
    @classmethod
    def _one_folder_or_many(cls, value: object) -> object:
        folders = value if isinstance(value, list | tuple) else [value]
        return tuple(str(one) if isinstance(one, Path) else one for one in folders)

    @field_validator("cache_dir")
    @classmethod
    def _absolute(cls, folder: Path | None) -> Path | None:
        return folder and folder.expanduser().absolute()

    @model_validator(mode="after")
    def _check_judge_sample(self) -> Self:
        if (self.judge_sample or 1) < 1 and (self.rewrites or self.repair):
            raise ValueError("judge_sample cannot go with rewrite or repair, which need every record judged")
        return self


class RunSettings(AnonymizerConfig, GateSettings, SourceSettings):
    key_secret: str | None = Field(default=None, pattern=r"^[a-z0-9-]+$")
    """The name of a Prefect Secret block that holds the key for hash, substitute and encrypt."""
    notification_block: str | None = Field(default=None, pattern=r"^[a-z0-9-]+/[a-z0-9-]+$")
    """The Prefect block to call when a gate fails, such as slack-webhook/privacy."""
    dask_scheduler: Annotated[str | None, Option("Running", commands=("run", "audit"), metavar="ADDRESS")] = None
    """The address of a Dask scheduler to run the batches on."""


SETTING_NAMES = frozenset({*RunSettings.model_fields, "labels"})


def load_settings(file: str | Path | None, *overrides: Mapping[str, object]) -> RunSettings:
    """Read the file, then apply the overrides in order. An override that is None or empty is skipped."""
    values = _with_lower_case_choices(read_settings(file)) if file else {}
    for layer in overrides:
        for key, value in _with_lower_case_choices(_by_setting_name(layer)).items():
            if value is None or value in ("", [], ()):
                continue
            if key in ("labels", "entity_labels"):
                values.pop("labels", None)
                values.pop("entity_labels", None)
            in_file = values.get(key)
            if key == "columns":
                value = _with_more_columns(in_file, value)
            # Naming the file's own strategy again keeps its options.
            if not (key == "strategy" and isinstance(in_file, dict) and in_file.get("kind") == value):
                values[key] = value
    return validate_settings(RunSettings, values)


def _with_lower_case_choices(values: dict[str, Any]) -> dict[str, Any]:
    return values | {key: values[key].lower() for key in _CHOICES if isinstance(values.get(key), str)}


def _with_more_columns(earlier: object, later: object) -> object:
    """A column's type adds to those before it. Dropping them would stop their values being masked in the text."""
    try:
        return {**as_column_types(earlier), **as_column_types(later)}
    except (TypeError, ValueError):
        raise SettingsError("columns must give each name a type, such as name=person or name: person.") from None


def setting_name(key: object) -> str:
    """`Text Column` and `--text-column` are `text_column`."""
    return re.sub(r"[ _-]+", "_", str(key).casefold()).strip("_")


def _by_setting_name(values: Mapping[Any, Any]) -> dict[str, Any]:
    """A key that is no setting's stays as it is written, since it may be a name from a wrongly indented list."""
    named = {name if (name := setting_name(key)) in SETTING_NAMES else str(key): one for key, one in values.items()}
    if len(named) < len(values):
        raise SettingsError("A setting is given twice, in two spellings.")
    return named


def read_settings(path: str | Path) -> dict[str, Any]:
    """From YAML or JSON."""
    text = _read_text(Path(path))
    for pattern, problem in _FALSE_SYNTAX.items():
        if found := re.search(pattern, text, re.MULTILINE):
            line = text.count("\n", 0, found.start()) + 1
            raise SettingsError(f"{path}, line {line}, {problem}.")
    if text.lstrip().startswith("{"):  # JSON is YAML, but for the pairs in which it escapes an emoji
        text = _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    try:
        values = yaml.load(text, _Loader) or {}
    except Exception as error:  # a value under a tag such as !!int may raise anything
        problem = _describe_syntax_error(error)
    else:
        if not isinstance(values, dict):
            problem = " must hold lines of the form `key: value`, with a space after the colon"
        elif values.pop("format_version", FORMAT_VERSION) not in (FORMAT_VERSION, str(FORMAT_VERSION)):
            problem = f" has another format_version than {FORMAT_VERSION}; a newer one needs a newer leakgauge"
        else:
            return _by_setting_name(values)
    raise SettingsError(f"{path}{problem}.")  # outside the handler, since YAML's own error quotes the file


def _read_text(path: Path) -> str:
    if not path.is_file():
        raise SettingsError(f"The settings file {path} {'is not a file' if path.exists() else 'does not exist'}.")
    with suppress(OSError, UnicodeError):
        if path.stat().st_size > limits.TEXT_CHARACTERS:
            raise SettingsError(
                f"The settings file {path} is larger than the limit of {limits.TEXT_CHARACTERS:,} bytes."
            )
        content = path.read_bytes()
        return content.decode(find_encoding(content) or "utf-8")
    raise SettingsError(f"The settings file {path} cannot be read as text; check that it is readable UTF-8.")


class _RefusalError(yaml.MarkedYAMLError):
    """Its `problem` is in our own words, and so can be shown."""


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """YAML's safe loader, except that `No` and `007` stay text, and that a repeated key does not drop the first."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._path: list[str | int | None] = []
        """To the node being read: a value's key, an item's position, or None for a key and for the root."""
        self._checked: set[yaml.Node] = set()

    def descend_resolver(self, parent: yaml.Node, index: yaml.Node | int | None) -> None:
        if isinstance(index, yaml.CollectionNode):
            raise _RefusalError(problem="has a key that is not text; quote it", problem_mark=parent.start_mark)
        self._path.append(index.value if isinstance(index, yaml.Node) else index)
        if len(self._path) > limits.NESTING:  # the parser would overflow its stack
            raise _RefusalError(
                problem=f"is nested deeper than {limits.NESTING} levels", problem_mark=parent.start_mark
            )

    def ascend_resolver(self) -> None:
        self._path.pop()

    def resolve(self, kind: type[yaml.Node], text: str, implicit: tuple[bool, bool]) -> str:
        tag: str = super().resolve(kind, text, implicit)
        step = self._path[-1]
        if kind is not yaml.ScalarNode or not implicit[0] or (step is None and text == "<<"):
            return tag
        number = _NUMBER.fullmatch(text)
        if "extra_body" in self._path and step is not None:  # it goes to a server, and no field's type converts it
            is_typed = bool(number) or text.lower() in _KEYWORDS
        else:  # only what is written back the same, so that a text field loses nothing; never a list's item
            is_typed = isinstance(step, str) and (str(json.loads(text)) == text if number else text in _KEYWORDS)
        if not is_typed:
            return "tag:yaml.org,2002:str"
        return "tag:yaml.org,2002:float" if number and number["fraction"] else tag

    def construct_document(self, node: yaml.Node) -> object:
        """An alias costs the parser nothing, but whatever reads the values goes through it each time."""
        waiting, values = [node], 0
        while waiting:
            one = waiting.pop()
            if isinstance(one, yaml.CollectionNode):
                waiting += chain.from_iterable(one.value) if isinstance(one, yaml.MappingNode) else one.value
            values += len(one.value) // (100 if isinstance(one, yaml.ScalarNode) else 1)
            if values > _MOST_VALUES:
                raise _RefusalError(problem=f"has more than the limit of {_MOST_VALUES:,} values, counting its aliases")
        return super().construct_document(node)

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        if node not in self._checked:  # by a second visit, it also holds the keys that `<<` brought
            self._checked.add(node)
            seen = set()
            for key, _ in node.value:
                if str(key.value) in seen:
                    raise _RefusalError(problem="repeats a key", problem_mark=key.start_mark)
                seen.add(str(key.value))
        super().flatten_mapping(node)


def _describe_syntax_error(error: Exception) -> str:
    mark = getattr(error, "problem_mark", None)
    if "quoted" in str(getattr(error, "context", "")):  # an unclosed quote shows much later
        mark = getattr(error, "context_mark", mark)
    line = f", line {mark.line + 1}," if mark else ""
    if isinstance(error, _RefusalError):
        return f"{line} {error.problem}"
    return (
        f"{line} is not valid YAML or JSON; indent with spaces, "
        "and put single quotes around a value that holds a colon or a backslash or starts with a symbol"
    )


def validate_settings(model: type[Model], values: Mapping[str, Any]) -> Model:
    """Raises SettingsError with one sentence, on the first fault."""
    # A list with every line commented out is left unset.
    given = {key: value for key, value in values.items() if value is not None or key not in model.model_fields}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problem = _describe_fault(error.errors(include_input=False, include_url=False), model)
    raise SettingsError(problem)  # outside the handler, since pydantic's own error holds the values


def _describe_fault(errors: list[ErrorDetails], model: type[BaseModel]) -> str:
    schema = model.model_json_schema(by_alias=False)
    own = {*model.model_fields, *(["labels"] if issubclass(model, DetectorSettings) else [])}
    nested = {name for part in schema.get("$defs", {}).values() for name in part.get("properties", ())}
    names = own | nested
    # Unknown keys come first: a misspelled key is also reported as a missing one.
    if unknown := next((one["loc"] for one in errors if one["type"] == "extra_forbidden"), None):
        parent = _path_of(unknown[:-1], names)
        return _describe_unknown_key(str(unknown[-1]), parent, sorted(nested if parent else own))
    # A union gives an error for each member. The most deeply nested one is for the member that the user meant.
    error = max((one for one in errors if one["loc"][:1] == errors[0]["loc"][:1]), key=lambda one: len(one["loc"]))
    name, context = _path_of(error["loc"], names), error.get("ctx", {})
    if error["type"] == "missing":
        return f"The setting {name} is required."
    if error["type"] == "union_tag_invalid":  # pydantic's own sentence quotes the value
        return f"The setting {name} must be one of {context['expected_tags']}."
    message = str(context["error"]) if error["type"] == "value_error" else error["msg"]
    message = re.sub(r"^(?:Input|String|Value|List|Tuple) should", "must", message).rstrip(".")
    message = re.sub(r"a valid (?:tuple|list|frozenset|set)", "a list", message).partition(", unable to")[0]
    if not name:
        return f"{message[:1].upper()}{message[1:]}."
    return f"The setting {name} {'' if message.startswith('must') else 'is wrong: '}{message}."


def _path_of(location: tuple[int | str, ...], names: set[str]) -> str:
    """A step that is no setting's name may be the user's data, and is left out."""
    steps = [step for step in location if isinstance(step, int) or step in names]
    return "".join(f" (item {step + 1})" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")


def _describe_unknown_key(key: str, parent: str, known: list[str]) -> str:
    name, under = setting_name(key), f" under {parent}" if parent else ""
    if _SECRET_NAME.search(name) and not difflib.get_close_matches(name, known, cutoff=0.9):
        return "Settings cannot hold a key or a password; keys come from the environment or a Prefect secret."
    if key in known:
        return f"The setting {key} does not go with the other settings{under}."
    # A wrongly indented name from a deny list parses as a key, so only a key that looks like a setting is quoted.
    subject = f"The setting {key!r}" if re.fullmatch(r"[a-z][a-z_-]{0,40}\d?", key) else "A setting"
    if near := difflib.get_close_matches(name, known, n=1, cutoff=0.65):
        return f"{subject}{under} is not known; did you mean {near[0]!r}?"
    return f"{subject}{under} is not known{'' if parent else '; the settings are ' + ', '.join(known)}."
