"""The end of a run in the terminal."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from leakgauge.display.escape import printable
from leakgauge.publish.ranking import each_output
from leakgauge.publish.summary import failure_rows, gate_rows, ranking_rows, summary_rows

_REASONS_SHOWN = 5


def print_results(metrics: dict[str, Any], out: Path) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if "ranking" in metrics:
        console.print(table(ranking_rows(metrics)))
    else:
        console.print(table(summary_rows(metrics), header=False))
    if gates := gate_rows(metrics):
        console.print(table(gates))
    for name, output in each_output(metrics).items():
        for failure in failure_rows(output)[:_REASONS_SHOWN]:
            line = f"{name} {failure['records']:,} failed in {failure['step']} (rows {failure['rows']}): {failure['reason']}"
            console.print(printable(line.strip()), style="red", soft_wrap=True)
    for warning in metrics["warnings"]:
        console.print(printable(f"Warning: {warning}"), style="yellow", soft_wrap=True)
    console.print(next(iter(each_output(metrics).values()))["coverage"]["caveat"], style="dim")
    names = sorted(path.name + "/" * path.is_dir() for path in out.iterdir() if not path.name.startswith("."))
    console.print(printable(f"Results are in {out}: {', '.join(names)}"), soft_wrap=True)


def table(rows: Sequence[Mapping[str, object]], *, header: bool = True) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_header=header)
    for name in rows[0]:
        drawn.add_column(name, overflow="fold")
    for row in rows:
        drawn.add_row(*(Text(printable(str(value))) for value in row.values()))
    return drawn
