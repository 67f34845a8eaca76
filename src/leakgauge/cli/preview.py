"""`leakgauge preview`."""

from typing import Annotated

from typer import Exit, Option, echo

from leakgauge.cli import shared
from leakgauge.settings import load_settings


@shared.with_setting_flags
def preview(
    input: shared.Input,
    num_records: Annotated[int, Option("--num-records", "-n", min=1, help="How many records to show.")] = 3,
    config: shared.Config = None,
    **given: object,
) -> None:
    """Show the first records with their entities and leaks, and suggest column types. It prints personal data."""
    from leakgauge.api.anonymizer import Anonymizer
    from leakgauge.api.suggestions import suggest_for_input
    from leakgauge.run.opening import open_input
    from leakgauge.sample import resolve_input

    settings = load_settings(config, given, {"judge_sample": 1})
    with open_input(input, settings) as path:
        suggested = suggest_for_input(resolve_input(path), settings)
        if suggested and suggested.is_needed:
            settings = load_settings(config, given, {"judge_sample": 1}, suggested.settings)
            echo("No column is named as text, so these records are shown with the settings that are suggested below.")
        anonymizer = Anonymizer(settings)
        result = anonymizer.evaluate(anonymizer.preview(resolve_input(path), num_records))
    for index in range(len(result)):
        result.display_record(index)
    if suggested:
        echo("\n# Suggested from the first rows. Check it, then save it as a file for --config.")
        echo(suggested.as_yaml())
    raise Exit(shared.Status.INCOMPLETE if result.failed_records else shared.Status.DONE)
