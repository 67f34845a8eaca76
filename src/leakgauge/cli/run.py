"""`leakgauge run` and `leakgauge audit`."""

from typing import Annotated

from typer import Option

from leakgauge.cli import options as o
from leakgauge.flows.server_process import preload_temporary_server
from leakgauge.settings import load_settings


@o.with_setting_flags
def run(input: o.Input, out: o.Out, config: o.Config = None, verbose: o.Verbose = False, **given: object) -> None:
    """Detect, anonymize, judge, score and publish: the main job."""
    preload_temporary_server(verbose=verbose)
    from leakgauge.cli.launch import launch

    launch(input, out, load_settings(config, given), {"config": str(config or ""), **given}, verbose=verbose)


@o.with_setting_flags
def audit(
    input: o.Input,
    out: o.Out,
    anonymized_column: Annotated[
        list[str] | None, Option(help="The column with another tool's anonymized text. Repeatable.", metavar="NAME")
    ] = None,
    spans: Annotated[
        list[str] | None, Option(help="A file with another tool's spans, by id. Repeatable.", metavar="FILE")
    ] = None,
    config: o.Config = None,
    strategy: Annotated[
        str | None, Option(help="How to replace the spans of a file. `rewrite` takes a column's text as rewritten.")
    ] = None,
    verbose: o.Verbose = False,
    **given: object,
) -> None:
    """Measure what still leaks from another tool's output. Several outputs are ranked."""
    preload_temporary_server(verbose=verbose)
    from leakgauge.cli.launch import launch

    if strategy is not None:
        given["strategy"] = strategy
    parameters = {"config": str(config or ""), "anonymized_column": anonymized_column, "spans": spans, **given}
    audited = (anonymized_column or [], spans or [])
    launch(input, out, load_settings(config, given), parameters, audited, verbose=verbose)
