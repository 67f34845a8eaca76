"""The end of a run in the terminal."""

from pathlib import Path

from rich.console import Console

from leakgauge.core.metrics.run import Metrics, RankedMetrics
from leakgauge.results.display.tables import print_rows
from leakgauge.results.summary import gate_rows, ranking_rows, row_numbers, summary_rows
from leakgauge.text.escape import printable

_REASONS_SHOWN = 5


def print_results(metrics: Metrics, out: Path) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    figures = ranking_rows(metrics) if isinstance(metrics, RankedMetrics) else summary_rows(metrics)
    print_rows(metrics.run.series, figures)
    print_rows("Gates", gate_rows(metrics.gates))
    for name, output in metrics.outputs.items():
        for group in output.failures[:_REASONS_SHOWN]:
            line = f"{name} {group.records:,} failed in {group.step} (rows {row_numbers(group)}): {group.reason}"
            console.print(printable(line.strip()), style="red", soft_wrap=True)
    for warning in metrics.warnings:
        console.print(printable(f"Warning: {warning}"), style="yellow", soft_wrap=True)
    console.print(next(iter(metrics.outputs.values())).coverage.caveat, style="dim")
    names = sorted(path.name + "/" * path.is_dir() for path in out.iterdir() if not path.name.startswith("."))
    console.print(printable(f"Results are in {out}: {', '.join(names)}"), soft_wrap=True)
