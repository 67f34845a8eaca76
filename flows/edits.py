"""Tell what was edited in the UI from what a definition says, keep it, and describe it."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal
from uuid import UUID

from prefect.client.schemas.objects import DeploymentSchedule
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule
from pydantic import BaseModel, ValidationError

Values = Mapping[str, Any]
_MORE_SETTINGS = "more_settings"
APPLIED_KEY = "leakgauge_applied"


class Applied(BaseModel):
    """A definition as it was last applied.

    It is kept among the definitions of the form's schema, which no form edits, Duplicate copies in both UIs and
    `prefect deploy` replaces.
    """

    format_version: Literal[1] = 1
    name: str
    description: str | None = None
    parameters: dict[str, Any] = {}
    cron: CronSchedule | None = None
    schedule_id: UUID | None = None


def last_applied(deployment: DeploymentResponse) -> Applied | None:
    """The one place that reads the stored record, and so the one to upgrade it."""
    definitions = (deployment.parameter_openapi_schema or {}).get("definitions", {})
    try:
        return Applied.model_validate(definitions.get(APPLIED_KEY, {}).get("const"))
    except ValidationError:
        return None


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


def describe_deployment(deployment: DeploymentResponse) -> Iterator[str]:
    """When it runs, where its results go, and where the UI's values differ from its definition's."""
    paused = deployment.paused or not any(one.active for one in deployment.schedules)
    times = " and ".join(_describe_schedule(one) for one in deployment.schedules if one.active or paused)
    yield f"{times}{', but paused: resume it in the UI' if paused else ''}" if times else "on demand"
    if out := deployment.parameters.get("out"):
        yield f"results in {out}"
    applied = last_applied(deployment)
    if applied and applied.name != deployment.name:
        yield "a copy that was made in the UI, and follows no file"
    elif applied:
        if [one.schedule for one in deployment.schedules] != ([applied.cron] if applied.cron else []):
            in_file = f"{applied.cron.cron} ({applied.cron.timezone})" if applied.cron else "none"
            yield f"from the UI: the schedule ({in_file} in the file)"
        for difference in describe_differences(applied.parameters, deployment.parameters):
            yield f"from the UI: {difference}"
    for one in deployment.schedules:
        overridden = merge_overrides(deployment.parameters, one.parameters)
        for difference in describe_differences(deployment.parameters, overridden, "otherwise"):
            yield f"from the UI, for the runs {_describe_schedule(one)}: {difference}"


def _describe_schedule(entry: DeploymentSchedule) -> str:
    schedule = entry.schedule
    if isinstance(schedule, CronSchedule):
        return f"at {schedule.cron} ({schedule.timezone or 'UTC'})"
    return f"every {schedule.interval}" if isinstance(schedule, IntervalSchedule) else "by a recurrence rule"
