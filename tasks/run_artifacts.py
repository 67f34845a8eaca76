"""A run's artifacts. Their keys are the same from run to run, so the UI shows each one's history."""

import re
from collections.abc import Iterator
from itertools import chain

from leakgauge.measure.figures.figure import TableRow
from leakgauge.measure.figures.table import FIGURES
from leakgauge.measure.metrics import Metrics, RankedMetrics, RunMetrics
from leakgauge.report.tables import (
    failure_rows,
    gate_rows,
    ranking_rows,
    retry_rows,
    summary_rows,
)
from leakgauge.report.trend import trend_image
from leakgauge.report.verdict import assess
from leakgauge.run.delivery import Destination
from leakgauge.storage.run_folder import PRIVATE
from leakgauge.tasks.artifacts import artifact_key, escape, markdown_table, publish_markdown, publish_table

_ROWS_SHOWN = 100


def publish_artifacts(metrics: Metrics, destination: Destination) -> None:
    """The UI shows the newest first, so the most important comes last."""
    for name, output in reversed(metrics.outputs.items()):
        # An empty table is published too, or the key's latest version would be an earlier run's.
        for kind, description, rows in sorted(_tables(output), key=lambda table: not table[2])[::-1]:
            publish_table(_key(output, kind), rows or [{kind: "none in this run"}], description)
        trend = f"![The latest runs of this series]({trend_image(output)})"
        # As an image artifact, the UI would print its whole `data:` address beneath it.
        publish_markdown(_key(output, "trend"), trend, "The latest runs of this series")
        summary = _summary(output, trend, describe_location(destination, name))
        publish_markdown(_key(output, "summary"), summary, f"Start here. {escape(assess(output).status)}.")
    if isinstance(metrics, RankedMetrics):
        publish_table(_key(metrics, "ranking"), ranking_rows(metrics), "The audited outputs, best first")


def _tables(metrics: RunMetrics) -> Iterator[tuple[str, str, list[TableRow]]]:
    for name, figure in FIGURES.items():
        value = metrics.value_of(name)
        for table in figure.tables:
            if value is not None or table.is_in_every_run:
                yield table.key, table.title, [] if value is None else table.rows(value)
    yield "failures", "Failed records, by step, reason and row number", failure_rows(metrics, _ROWS_SHOWN)
    yield "retries", "Retried records, by step and reason", retry_rows(metrics)


def describe_location(destination: Destination, name: str) -> str:
    """Output that reveals values is in the private folder."""
    if destination.remote:
        return destination.describe(name)
    folder = destination.folder / name
    written = next(chain(folder.glob("anonymized*"), (folder / PRIVATE).glob("anonymized*")), None)
    return f"The output is {written}" if written else f"The results are in {folder}"


def _key(metrics: Metrics, kind: str) -> str:
    return artifact_key("leakgauge", metrics.run.series, kind)


def _summary(metrics: RunMetrics, trend: str, location: str) -> str:
    gates, assessment = gate_rows(metrics.gates), assess(metrics)
    without_gates = (
        "No gate was checked, since there was no row to process." if metrics.has_nothing_new else "No gate is set."
    )
    parts = [
        f"# {escape(metrics.run.series)}",
        f"**{escape(assessment.status)}. {escape(assessment.headline)}.**",
        *(f"**Warning:** {escape(reservation)}" for reservation in assessment.reservations),
        *(f"**{caption}:** {_with_code(statement)}" for caption, statement in assessment.statements.items()),
        escape(location),
        markdown_table(summary_rows(metrics)),
        trend,
        "## Gates",
        markdown_table(gates) if gates else without_gates,
    ]
    if metrics.failures:
        parts += ["## Failures", markdown_table(failure_rows(metrics))]
    return "\n\n".join(parts)


def _with_code(text: str) -> str:
    """Escaped text, with what stood between backticks as code."""
    return re.sub(r"\\`([a-zA-Z ]+)\\`", r"`\1`", escape(text))
