"""A run's artifacts. Their keys are the same from run to run, so the UI shows each one's history."""

import re
from itertools import chain

from leakgauge.model.metrics.run import Metrics, RankedMetrics, RunMetrics
from leakgauge.report.surrogates import surrogate_rows
from leakgauge.report.tables import (
    detection_rows,
    failure_rows,
    gate_rows,
    known_value_rows,
    leak_rows,
    ranking_rows,
    retry_rows,
    score_rows,
    summary_rows,
)
from leakgauge.report.trend import trend_image
from leakgauge.report.verdict import assess
from leakgauge.run.destination import Destination
from leakgauge.storage.run_folder import PRIVATE
from leakgauge.tasks.artifacts import artifact_key, escape, markdown_table, publish_markdown, publish_table

_ROWS_SHOWN = 100


def publish_artifacts(metrics: Metrics, destination: Destination) -> None:
    if isinstance(metrics, RankedMetrics):
        publish_table(_key(metrics, "ranking"), ranking_rows(metrics), "The audited outputs, best first")
    for name, output in metrics.outputs.items():
        trend = f"![The latest runs of this series]({trend_image(output)})"
        summary = _summary(output, trend, describe_location(destination, name))
        publish_markdown(_key(output, "summary"), summary, "Results and the gates' verdicts")
        # As an image artifact, the UI would print its whole `data:` address beneath it.
        publish_markdown(_key(output, "trend"), trend, "The latest runs of this series")
        tables = {
            "scores": (score_rows(output.scores), "Strict entity-level scores for each label"),
            "leaks": (leak_rows(output.coverage), "The values that the judge found, under its labels"),
            "detections": (detection_rows(output.coverage), "What was masked, under the detector's labels"),
            "failures": (failure_rows(output, _ROWS_SHOWN), "Failed records, by step, reason and row number"),
            "retries": (retry_rows(output), "Retried records, by step and reason"),
        }
        if output.known_values:
            tables["known-values"] = (known_value_rows(output.known_values), "Typed columns' values found unaided")
        if output.surrogates:
            tables["surrogates"] = (
                surrogate_rows(output.surrogates),
                "Checks of the surrogates' type, form and agreement",
            )
        for kind, (rows, description) in tables.items():
            # An empty table is published too, or the key's latest version would be an earlier run's.
            publish_table(_key(output, kind), rows or [{kind: "none in this run"}], description)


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
    parts = [
        f"# {escape(metrics.run.series)}",
        f"**{escape(assessment.status)}. {escape(assessment.headline)}.**",
        *(f"**Warning:** {escape(reservation)}" for reservation in assessment.reservations),
        *(f"**{caption}:** {_with_code(statement)}" for caption, statement in assessment.statements.items()),
        escape(location),
        markdown_table(summary_rows(metrics)),
        trend,
        "## Gates",
        markdown_table(gates) if gates else "No gate is set.",
    ]
    return "\n\n".join(parts)


def _with_code(text: str) -> str:
    """Escaped text, with what stood between backticks as code."""
    return re.sub(r"\\`([a-zA-Z ]+)\\`", r"`\1`", escape(text))
