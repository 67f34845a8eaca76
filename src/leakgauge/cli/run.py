"""`leakgauge run` and `leakgauge audit`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from leakgauge.cli import shared


@shared.with_setting_flags
def run(
    input: shared.Input, out: shared.Out, config: shared.Config = None, verbose: shared.Verbose = False, **given: object
) -> None:
    """Anonymize the input, measure what still leaks, and write the results with a report."""
    _launch(input, out, config, given, verbose=verbose)


@shared.with_setting_flags
def audit(
    input: shared.Input,
    out: shared.Out,
    anonymized_column: Annotated[
        list[str] | None, Option(help="The column with another tool's anonymized text. Repeatable.", metavar="NAME")
    ] = None,
    spans: Annotated[
        list[str] | None,
        Option(help="A file with another tool's spans and the ids of their records. Repeatable.", metavar="FILE"),
    ] = None,
    config: shared.Config = None,
    strategy: Annotated[
        str | None,
        Option(help="How to replace the values that --spans marks. Give `rewrite` if the tool reworded the text."),
    ] = None,
    verbose: shared.Verbose = False,
    **given: object,
) -> None:
    """Measure what still leaks from another tool's output. Several outputs are ranked."""
    if strategy is not None:
        given["strategy"] = strategy
    _launch(input, out, config, given, (anonymized_column or [], spans or []), verbose=verbose)


def _launch(
    input: str,
    out: str,
    config: Path | None,
    given: dict[str, object],
    audited: tuple[list[str], list[str]] | None = None,
    *,
    verbose: bool,
) -> None:
    from leakgauge.flows.server_process import preload_temporary_server

    preload_temporary_server(verbose=verbose)
    from leakgauge.cli.launch import launch

    launch(input, out, config, given, audited, verbose=verbose)
