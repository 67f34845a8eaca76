"""Parses YAML or JSON settings without YAML's guesses: `no`, `007` and `None` may be names.

PyYAML parses, and the values are built here from its events: its loader and ruamel.yaml's set no limit on aliases or
nesting, cannot keep only a list's items as text, and either drop a repeated key or quote its values in the error.
"""

import json
import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml

from leakgauge.model import limits

_MAX_VALUES = 1_000_000
_KEYWORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_JSON_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?", re.ASCII)
_JSON_SETTING = "extra_body"
"""Its value goes to a server as it is written."""
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class SettingsTextError(Exception):
    """Takes the end of a sentence that starts with the file's name."""


def parse_settings(text: str, normalize_key: Callable[[str], str]) -> dict[str, Any]:
    """`normalize_key` is applied to the top-level keys."""
    text = re.sub(r"\r\n?", "\n", text).rstrip("\x1a")
    text = re.sub(r"(?m)^```\w* *$", "", text)  # pasted with the fence around it
    uncommented = re.sub(r"(?m)^[ \t]*//.*", "", text)
    text = _json_as_yaml(uncommented) if uncommented.lstrip().startswith("{") else _without_tabs(text)
    try:
        values = _ValueBuilder(yaml.parse(text, _LOADER), normalize_key).document()
    except yaml.YAMLError as error:
        problem = _syntax_problem(error, text)
    else:
        if values is None or isinstance(values, dict):
            return values or {}
        problem = " must hold lines of the form `key: value`, with a space after the colon"
    raise SettingsTextError(problem)


def _without_tabs(text: str) -> str:
    """Tabs, and the no-break spaces of a pasted web page, indent as spaces do."""
    step = min(map(len, re.findall(r"(?m)^ +(?=[^\s#])", text)), default=2)
    text = re.sub(r"(?m)^[ \t\xa0]+", lambda indent: indent[0].replace("\xa0", " ").expandtabs(min(step, 8)), text)
    return re.sub(r"(?m)^( *(?:[\w -]+:|-))\xa0", r"\1 ", text)


def _json_as_yaml(text: str) -> str:
    """JSON is YAML, but for tabs and the surrogate pairs in which it escapes an emoji."""

    def joined(escape: re.Match[str]) -> str:
        character = json.loads(f'"{escape[0]}"')
        return escape[0] if character == "\\" else f"\\U{ord(character):08x}"

    return re.sub(r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", joined, text.replace("\t", " "))


def _syntax_problem(error: yaml.YAMLError, text: str) -> str:
    if isinstance(error, yaml.reader.ReaderError):
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        return f", line {text.count(chr(10), 0, found.start() if found else 0) + 1}, holds a control character"
    mark = getattr(error, "problem_mark", None)
    if "escape" in str(getattr(error, "problem", "")):
        advice = "a backslash needs single quotes around it, or doubling"
    else:
        advice = "check the indentation, and quote any value that holds a colon or starts with a bracket"
    opening = getattr(error, "context_mark", None)
    if opening and "block" not in str(getattr(error, "context", "")):  # an unclosed quote shows much later
        mark = opening
    return f"{f', line {mark.line + 1},' if mark else ''} is not valid YAML or JSON; {advice}"


def _error_at(event: Any, problem: str) -> SettingsTextError:
    return SettingsTextError(f", line {event.start_mark.line + 1}, {problem}")


def _scalar_value(event: Any) -> object:
    """A number only where it would be written back the same, so that a text field loses nothing."""
    text: str = event.value
    if event.style or event.tag:
        return text
    if text in _KEYWORDS:
        return _KEYWORDS[text]
    if re.fullmatch(r"0|-?[1-9]\d{0,17}", text, re.ASCII):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d+\.\d+", text) and str(float(text)) == text else text


def _json_value(event: Any) -> object:
    """No field's type will convert this value later, so every way of writing a number or a keyword counts."""
    text: str = event.value
    if event.style or event.tag:
        return text
    if text.lower() in _KEYWORDS:
        return _KEYWORDS[text.lower()]
    return json.loads(text) if _JSON_NUMBER.fullmatch(text) and math.isfinite(float(text)) else text


class _ValueBuilder:
    """Builds values from the parser's events, counting what each alias stands for."""

    def __init__(self, events: Iterator[Any], normalize_key: Callable[[str], str]) -> None:
        self._events = events
        self._normalize_key = normalize_key
        self._anchors: dict[str, tuple[object, int]] = {}
        self._count = 0

    def document(self) -> object:
        values = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (found := self._value(event, 0)) is not None:
                if values is not None:
                    raise _error_at(event, "starts a second document")
                values = found
        return values

    def _value(self, event: Any, depth: int, *, as_text: bool = False, as_json: bool = False) -> object:
        before = self._count
        if depth > limits.NESTING:
            raise _error_at(event, f"is nested deeper than the limit of {limits.NESTING} levels")
        if isinstance(event, yaml.AliasEvent):
            return self._resolve_alias(event)
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise _error_at(event, "has a YAML tag; put quotes around a value that starts with an exclamation mark")
        value: object
        if isinstance(event, yaml.ScalarEvent):
            value = _json_value(event) if as_json else event.value if as_text else _scalar_value(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            items = (self._value(item, depth + 1, as_text=True, as_json=as_json) for item in self._children())
            value = [item for item in items if item != "" or as_json]
        else:
            value = self._mapping(depth, as_json=as_json)
        self._count += 1 + len(getattr(event, "value", "")) // 100
        if event.anchor:
            self._anchors[event.anchor] = (value, self._count - before)
        return value

    def _resolve_alias(self, event: Any) -> object:
        if event.anchor not in self._anchors:
            raise _error_at(event, "has an alias that is not defined; put quotes around a value that starts with *")
        value, size = self._anchors[event.anchor]
        self._count += size
        if self._count > _MAX_VALUES:
            raise _error_at(event, f"has aliases that expand to more than the limit of {_MAX_VALUES:,} values")
        return value

    def _mapping(self, depth: int, *, as_json: bool) -> dict[str, object]:
        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        for event in self._children():
            key = self._value(event, depth + 1, as_text=True)
            if not isinstance(key, str):
                raise _error_at(event, "has a key that is not text; put quotes around a value that starts with a brace")
            holds_json = as_json or self._normalize_key(key) == _JSON_SETTING
            value = self._value(next(self._events), depth + 1, as_json=holds_json)
            if key == "<<":
                for base in value if isinstance(value, list) else [value]:
                    merged = (base if isinstance(base, dict) else {}) | merged
                continue
            key = key if depth else self._normalize_key(key)
            if key in own:
                raise _error_at(event, "repeats a key")
            own[key] = value
        return merged | own

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event
