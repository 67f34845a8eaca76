"""The end of a run in the terminal."""

from pathlib import Path
from typing import Any

from rich.console import Console

from leakgauge.results.display.tables import print_rows
from leakgauge.results.ranking import each_output
from leakgauge.results.summary import failure_rows, gate_rows, ranking_rows, summary_rows
from leakgauge.text.escape import printable

_REASONS_SHOWN = 5


def print_results(metrics: dict[str, Any], out: Path) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    print_rows(metrics["run"]["series"], ranking_rows(metrics) if "ranking" in metrics else summary_rows(metrics))
    print_rows("Gates", gate_rows(metrics))
    for name, output in each_output(metrics).items():
        for failure in failure_rows(output)[:_REASONS_SHOWN]:
            line = "{name} {records:,} failed in {step} (rows {rows}): {reason}".format(name=name, **failure)
            console.print(printable(line.strip()), style="red", soft_wrap=True)
    for warning in metrics["warnings"]:
        console.print(printable(f"Warning: {warning}"), style="yellow", soft_wrap=True)
    console.print(next(iter(each_output(metrics).values()))["coverage"]["caveat"], style="dim")
    names = sorted(path.name + "/" * path.is_dir() for path in out.iterdir() if not path.name.startswith("."))
    console.print(printable(f"Results are in {out}: {', '.join(names)}"), soft_wrap=True)
