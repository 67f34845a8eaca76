"""The `leakgauge` command. Each command imports what it needs when it runs, so that `--help` answers at once."""

import gc
import sys
from typing import Annotated

import typer

from leakgauge.cli import api, cache, history, mask, preview, restore, review, run, score, serve, train
from leakgauge.cli.shared import Status
from leakgauge.errors import GateError, LeakgaugeError, UsageError, describe
from leakgauge.text.wording import printable

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000  # at the default of 700, garbage collection slows the imports

# Typer's own tracebacks would print local variables, and those hold records.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    run.run,
    preview.preview,
    mask.mask,
    api.api,
    run.audit,
    review.review,
    score.score,
    train.train,
    serve.serve,
    history.history,
    history.compare,
    restore.restore,
    cache.fetch,
):
    app.command()(command)
app.add_typer(cache.app, name="cache")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"leakgauge {version('leakgauge')}")
        raise typer.Exit


@app.callback()
def _leakgauge(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_show_version)] = False,
) -> None:
    """Anonymize free text, and measure what still leaks."""


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        app(prog_name="leakgauge")
    except LeakgaugeError as error:
        typer.echo(printable(str(error)), err=True)
        sys.exit(_status_of(error))
    except Exception as error:
        typer.echo(f"The command stopped: {describe(error)}.", err=True)
        sys.exit(Status.BROKE)


def _status_of(error: LeakgaugeError) -> Status:
    if isinstance(error, GateError):
        return Status.GATE_FAILED
    return Status.BAD_USAGE if isinstance(error, UsageError) else Status.BROKE
