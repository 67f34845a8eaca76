"""`leakgauge run` and `leakgauge audit`."""

from typing import Annotated

from typer import Option

from leakgauge.cli import options as o
from leakgauge.config.run import load_settings
from leakgauge.flows.server_process import preload_temporary_server


@o.with_setting_flags
def run(input: o.Input, out: o.Out, config: o.Config = None, verbose: o.Verbose = False, **given: object) -> None:
    """Detect, anonymize, judge, score and publish: the main job."""
    preload_temporary_server(verbose=verbose)
    from leakgauge.app.job import plan_run
    from leakgauge.cli.launch import launch

    plan = plan_run(input, out, load_settings(config, given))
    launch(plan, {"input": input, "config": str(config or ""), **given}, verbose=verbose)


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
    from leakgauge.app.job import plan_audit
    from leakgauge.cli.launch import launch

    if strategy is not None:
        given["strategy"] = strategy
    plan = plan_audit(input, out, load_settings(config, given), anonymized_column or [], spans or [])
    audited = {"anonymized_column": anonymized_column, "spans": spans}
    launch(plan, {"input": input, "config": str(config or ""), **audited, **given}, verbose=verbose)
