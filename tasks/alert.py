"""The alert task, for a run whose gates did not pass."""

from typing import Any

from prefect import get_run_logger, task
from prefect.blocks.abstract import NotificationBlock
from prefect.blocks.core import Block
from prefect.cache_policies import NO_CACHE
from prefect.events import emit_event

from leakgauge.errors import SettingsError, describe
from leakgauge.measure.metrics import Metrics
from leakgauge.run.job import Job
from leakgauge.tasks.guard import guarded

GATE_FAILED = "leakgauge.gate.failed"


def load_block(slug: str) -> Any:
    try:
        return Block.load(slug, _sync=True)  # type: ignore[call-arg]
    except (ValueError, KeyError):
        raise SettingsError(f"The Prefect server has no block {slug!r}.") from None


def load_notifier(slug: str) -> Any:
    block = load_block(slug)
    if not isinstance(block, NotificationBlock):
        raise SettingsError(f"The block {slug!r} is not a notification block.")
    return block


@task(cache_policy=NO_CACHE, persist_result=False)
@guarded
def alert(job: Job, metrics: Metrics) -> str:
    """Emit an event, call the notification block if one is set, and say which gates did not pass."""
    failed = metrics.gates.failed_verdicts
    message = " ".join(
        f"The gate {one.gate} {'is not settled' if one.is_open else 'failed'}: {one.detail}" for one in failed
    )
    series = metrics.run.series
    emit_event(
        GATE_FAILED,
        resource={"prefect.resource.id": f"leakgauge.series.{series}", "prefect.resource.name": series},
        payload={"run": job.run_id, "gates": [verdict.to_dict() for verdict in failed]},
    )
    if job.settings.notification_block:
        subject = (
            f"leakgauge: {series} {'has a gate that is not settled' if metrics.gates.is_open else 'failed a gate'}"
        )
        try:
            load_notifier(job.settings.notification_block).notify(message, subject=subject)
        except Exception as error:  # a failed notification must not hide the failed gate
            get_run_logger().error("The notification was not sent: %s", describe(error))
            message += " The notification was not sent."
    return message
