"""Keep passwords out of the flows' parameters, which Prefect stores and shows."""

import re
from collections.abc import Mapping
from typing import Any

from leakgauge.formats.addresses import CREDENTIALS

WITHDRAWN = "(withdrawn)"
# Also where the scheme was forgotten.
_IN_ENDPOINT = rf"{CREDENTIALS}|^\s*(?:\w+://)?[^/]*@|\?"
# Prefect stores a misspelt key too, so keys are compared without their letter case and separators.
_IN_PARAMETERS = {
    **dict.fromkeys(("input", "out", "config", "spans", "gold", "predicted"), CREDENTIALS),
    **dict.fromkeys(("privateout", "databaseenv", "databasesecret", "daskscheduler"), CREDENTIALS),
    "judgeurl": _IN_ENDPOINT,
    "apikey": ".",
}
_IN_MODEL = {**dict.fromkeys(("endpoint", "url", "baseurl"), _IN_ENDPOINT), "apikey": "."}


def refusing_credentials(name: str) -> dict[str, Any]:
    """What to add to a parameter's schema, so that the server refuses a password before it stores one."""
    if not (pattern := _IN_PARAMETERS.get(_plain(name))):
        return {}
    text = {"type": "string", "pattern": pattern}
    # The form shows the rule that a value broke, with its keys in alphabetical order.
    advice = "Give the address without its password or query."
    return {"not": {"advice": advice, "anyOf": [text, {"type": "array", "contains": text}]}}


def without_credentials(parameters: Mapping[str, Any], patterns: Mapping[str, str] = _IN_PARAMETERS) -> dict[str, Any]:
    """For what no schema checked: a schedule's overrides, nested settings and a call from Python."""
    return {name: _withdraw(_plain(name), value, patterns) for name, value in parameters.items()}


def _withdraw(name: str, value: Any, patterns: Mapping[str, str]) -> Any:
    match name, value:
        case "moresettings", dict():
            return without_credentials(value)
        case "models", dict():
            return {alias: _withdraw("model", model, patterns) for alias, model in value.items()}
        case "model", dict():
            return without_credentials(value, _IN_MODEL)
        case _, list():
            return [_withdraw(name, item, patterns) for item in value]
        case _, str() if name in patterns and re.search(patterns[name], value):
            return WITHDRAWN
    return value


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
