"""Run a flow from the terminal: progress, then the results and the exit status."""

import atexit
import gc
import inspect
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from leakgauge.cli.shared import Status
from leakgauge.errors import GateError
from leakgauge.measure.metrics import Metrics, parse_metrics
from leakgauge.model.settings import offered_settings
from leakgauge.report.terminal import print_results
from leakgauge.run.delivery import Destination
from leakgauge.run.job import Audited
from leakgauge.run.opening import check_request
from leakgauge.settings import RunSettings, load_settings
from leakgauge.storage.run_folder import METRICS

_LINES_PER_STAGE = 5


def launch(
    input: str, out: str, config: Path | None, flags: Mapping[str, Any], audited: Audited | None, *, verbose: bool
) -> None:
    settings = load_settings(config, flags)
    destination = Destination.of(out, settings.private_out)
    check_request(input, destination, settings, audited)
    parameters = {"input": input, "config": str(config or ""), **flags}
    if audited:
        parameters["anonymized_column"], parameters["spans"] = audited
    atexit.register(gc.freeze)  # or the interpreter spends its last second collecting what it is about to drop
    with _progress(live=not verbose) as show:
        show("Starting Prefect", 0, 0)
        metrics = _run_flow(destination, parameters, show, auditing=bool(audited), verbose=verbose)
    print_results(metrics, _describe_location(destination, None if metrics.gates.failed else settings.out_table))
    if metrics.gates.failed:
        raise typer.Exit(Status.GATE_FAILED)
    raise typer.Exit(Status.INCOMPLETE if metrics.has_failures else Status.DONE)


def _describe_location(destination: Destination, table: str | None) -> str:
    rows = f"The anonymized rows are in the table {table}. " if table else ""
    if destination.remote:
        return rows + destination.describe()
    out = destination.folder
    names = sorted(path.name + "/" * path.is_dir() for path in out.iterdir() if not path.name.startswith("."))
    return f"{rows}Results are in {out}: {', '.join(names)}"


def _run_flow(
    destination: Destination,
    parameters: Mapping[str, Any],
    show: Callable[[str, int, int], None],
    *,
    auditing: bool,
    verbose: bool,
) -> Metrics:
    from leakgauge.flows.attempts import listener
    from leakgauge.flows.audit import audit
    from leakgauge.flows.evaluate import evaluate
    from leakgauge.flows.server import prefect_session

    flow = audit if auditing else evaluate
    # The settings accept `Mask` for `mask` and a parameter's choices do not, so such values go through more_settings.
    with_choices = {setting.name for setting in offered_settings(RunSettings) if setting.choices}
    own = inspect.signature(flow.fn).parameters.keys() - with_choices
    named = {name: value for name, value in parameters.items() if name in own}
    others = {name: value for name, value in parameters.items() if name not in own}
    listener.set(show)
    with prefect_session(verbose):
        try:
            # The slash keeps a space at the end of the folder's name from being trimmed.
            metrics = parse_metrics(flow(out=f"{destination.address}/", more_settings=others, **named))
        except GateError:
            metrics = parse_metrics(json.loads((destination.folder / METRICS).read_bytes()))
            if not metrics.gates.failed:  # another run has published there since
                raise
    return metrics


@contextmanager
def _progress(*, live: bool) -> Iterator[Callable[[str, int, int], None]]:
    """A bar on a terminal, and a few plain lines in a log."""
    console = Console(stderr=True, highlight=False)
    if not (live and console.is_terminal):
        shown: set[tuple[str, int]] = set()

        def print_line(stage: str, done: int, total: int) -> None:
            if (mark := (stage, total and done * _LINES_PER_STAGE // total)) not in shown:
                shown.add(mark)
                console.print(f"{stage}: {done:,} of {total:,} records" if total else stage)

        yield print_line
        return
    columns = (SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[count]}"))
    with Progress(*columns, TimeElapsedColumn(), console=console, transient=True) as bar:
        task = bar.add_task("", total=None, count="")

        def move_bar(stage: str, done: int, total: int) -> None:
            # One more than the total, or the spinner and the clock would stop before the last stage.
            bar.update(
                task, description=stage, completed=done, total=total + 1, count=f"{done:,}/{total:,}" * bool(total)
            )

        yield move_bar
