"""`leakgauge preview`."""

from typing import Annotated

from typer import Exit, Option

from leakgauge.cli import options as o
from leakgauge.cli.status import Status
from leakgauge.config.run import load_settings


@o.with_setting_flags
def preview(
    input: o.Input,
    num_records: Annotated[int, Option("--num-records", "-n", min=1, help="How many records to show.")] = 3,
    config: o.Config = None,
    **given: object,
) -> None:
    """Show the first few records with their entities and leaks, without Prefect. It prints personal data."""
    from leakgauge.api.anonymizer import Anonymizer
    from leakgauge.app.opening import open_input
    from leakgauge.sample import resolve_input

    settings = load_settings(config, given, {"judge_sample": 1})
    anonymizer = Anonymizer(settings)
    with open_input(input, settings) as path:
        result = anonymizer.evaluate(anonymizer.preview(resolve_input(path), num_records))
    for index in range(len(result)):
        result.display_record(index)
    raise Exit(Status.INCOMPLETE if result.failed_records else Status.DONE)
