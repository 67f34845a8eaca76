"""Keep what was edited in the UI, and still follow an edited definition."""

from collections.abc import Iterator, Mapping
from typing import Any

Values = Mapping[str, Any]
_MORE_SETTINGS = "more_settings"


def merge(applied: Values, defined: Values, current: Values) -> dict[str, Any]:
    """The `current` values, but for those that the definition has changed since it was last `applied`."""
    merged = {}
    for name in {**defined, **current}:
        before, after, now = (_value_or_none(values, name) for values in (applied, defined, current))
        if name == _MORE_SETTINGS:
            merged[name] = merge(before or {}, after or {}, now or {})
        else:
            merged[name] = now if before == after else after
    return {name: value for name, value in merged.items() if _value_or_none(merged, name) is not None}


def only_set_in(values: Values, other: Values) -> dict[str, Any]:
    """Those of the `values` whose name has a value in `other` too."""
    return {
        name: only_set_in(value or {}, other[name]) if name == _MORE_SETTINGS else value
        for name, value in values.items()
        if _value_or_none(other, name) is not None
    }


def without_defaults(overrides: Values, form: Values | None) -> dict[str, Any]:
    """Saving a schedule stores its form's defaults as overrides, though nobody chose them."""
    fields = (form or {}).get("properties", {})
    defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
    return {name: value for name, value in overrides.items() if name not in defaults or value != defaults[name]}


def merge_overrides(parameters: Values, overrides: Values) -> dict[str, Any]:
    """A schedule's form does not show the deployment's settings, so one that it adds must not drop the others."""
    merged = {**parameters, **overrides}
    if _MORE_SETTINGS in merged:
        merged[_MORE_SETTINGS] = (parameters.get(_MORE_SETTINGS) or {}) | (overrides.get(_MORE_SETTINGS) or {})
    return merged


def describe_differences(defined: Values, current: Values, where: str = "in the file") -> Iterator[str]:
    """Text from a form is not repeated, as it may hold a name or a key."""
    for name in {**defined, **current}:
        before, now = _value_or_none(defined, name), _value_or_none(current, name)
        if name == _MORE_SETTINGS:
            yield from describe_differences(before or {}, now or {}, where)
        elif before != now and _describe_value(before) == _describe_value(now):
            yield f"{name} is changed"
        elif before != now:
            yield f"{name} is {_describe_value(now)} ({_describe_value(before)} {where})"


def _value_or_none(values: Values, name: str) -> Any:
    """A form may send a field that was left empty."""
    return None if values.get(name) in ("", [], {}) else values.get(name)


def _describe_value(value: object) -> str:
    if value is None:
        return "not set"
    return str(value).lower() if isinstance(value, int | float) else "set"
