"""What the run list says of a run, after its name. It is made of counts and our own words, never of the input's."""

from prefect.context import FlowRunContext

from leakgauge.errors import InputError, UsageError
from leakgauge.measure.metrics import Metrics
from leakgauge.text.wording import counted

_SEPARATOR = " · "


def show_outcome(outcome: str) -> None:
    """It replaces that of an earlier attempt. An empty one leaves the bare name."""
    context = FlowRunContext.get()
    if context and (run := context.flow_run):
        name = run.name.partition(_SEPARATOR)[0]
        context.client.update_flow_run(run.id, name=f"{name}{_SEPARATOR}{outcome}" if outcome else name)


def outcome_of_run(metrics: Metrics) -> str:
    if rows := metrics.incremental:
        kinds = {"new": rows.new, "changed": rows.changed, "retried": rows.retried, "deleted": rows.deleted}
        parts = [f"{count:,} {kind}" for kind, count in kinds.items() if count]
        parts = parts or ["nothing new" if rows.unchanged else "empty input"]
    else:
        parts = [counted(max(output.records.total for output in metrics.outputs.values()), "record")]
    if metrics.gates.failed:
        parts.insert(0, "gate not settled" if metrics.gates.is_open else "gate failed")
    return ", ".join(parts)


def outcome_of_error(error: Exception) -> str:
    if isinstance(error, InputError):
        return "input missing or refused"
    return "wrong settings" if isinstance(error, UsageError) else "stopped by an error"
