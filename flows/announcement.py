"""What the terminal says of a served deployment."""

from collections.abc import Iterator

from prefect.client.schemas.objects import DeploymentSchedule
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule

from leakgauge.flows.merging import describe_differences, merge_overrides
from leakgauge.flows.registration import last_applied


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
