"""The end of a run in the terminal."""

from rich.console import Console

from leakgauge.model.metrics.run import Metrics, RankedMetrics
from leakgauge.report.escape import printable
from leakgauge.report.summary import gate_rows, ranking_rows, row_numbers, summary_rows
from leakgauge.report.terminal.tables import print_rows
from leakgauge.report.verdict import Assessment, assess

_REASONS_SHOWN = 5
_COLOURS = {"failed": "red", "doubtful": "yellow", "neutral": "default", "passed": "green"}


def print_results(metrics: Metrics, location: str) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    print_verdict(console, assess(metrics))
    figures = ranking_rows(metrics) if isinstance(metrics, RankedMetrics) else summary_rows(metrics)
    print_rows(metrics.run.series, figures)
    print_rows("Gates", gate_rows(metrics.gates))
    for name, output in metrics.outputs.items():
        for group in output.failures[:_REASONS_SHOWN]:
            line = f"{name} {group.records:,} failed in {group.step} (rows {row_numbers(group)}): {group.reason}"
            console.print(printable(line.strip()), style="red", soft_wrap=True)
    console.print(printable(location), soft_wrap=True)


def print_verdict(console: Console, assessment: Assessment) -> None:
    def show(line: str, style: str = "") -> None:
        console.print(printable(line), style=style, soft_wrap=not console.is_terminal)

    show(f"{assessment.status}.", f"bold {_COLOURS[assessment.tone]}")
    show(f"{assessment.headline}.", "bold")
    for reservation in assessment.reservations:
        show(f"Warning: {reservation}", "yellow")
    console.print()
    for caption, statement in assessment.statements.items():
        show(f"{caption}: {statement}")
    console.print()
