"""Results and tables in the terminal."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from leakgauge.measure.metrics import Metrics, RankedMetrics
from leakgauge.report.tables import cell_text, gate_rows, ranking_rows, row_numbers, summary_rows
from leakgauge.report.verdict import Assessment, assess
from leakgauge.text.wording import printable

_REASONS_SHOWN = 5
_COLOURS = {"failed": "red", "caution": "yellow", "neutral": "default", "passed": "green"}
_PIPED_WIDTH = 200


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


def print_rows(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    """Labels come from the user's files, so they are shown as plain text. Prints nothing for no rows."""
    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for name in rows[0]:
        words = any(isinstance(row[name], str) for row in rows)
        table.add_column(name, justify="left" if words else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell_text(value))) for value in row.values()))
    console = Console()
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    console.print(Text(printable(title), style="bold"), table, "", sep="\n")
