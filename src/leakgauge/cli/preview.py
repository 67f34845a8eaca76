"""`leakgauge preview`."""

from typing import Annotated

from typer import Exit, Option

from leakgauge.cli import options as o
from leakgauge.cli.status import Status


def preview(
    input: o.Input,
    num_records: Annotated[int, Option("--num-records", "-n", min=1, help="How many records to show.")] = 3,
    config: o.Config = None,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    format: o.Format = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    sheet: o.Sheet = None,
    header_row: o.HeaderRow = None,
    labels: o.Labels = None,
    data_summary: o.DataSummary = None,
    detector: o.Detector = None,
    strategy: o.Strategy = None,
    strict_entity_protection: o.Strict = None,
    repair: o.Repair = None,
    judge: o.Judge = None,
    judge_url: o.JudgeUrl = None,
    judge_model: o.JudgeModel = None,
    matching: o.Matching = None,
    compute_detection_validity: o.Validity = None,
) -> None:
    """Show the first few records with their entities and leaks, without Prefect. It prints personal data."""
    given = o.given_settings(locals())
    from leakgauge.api.anonymizer import Anonymizer
    from leakgauge.config.run import load_settings
    from leakgauge.sample import resolve_input

    anonymizer = Anonymizer(load_settings(config, given, {"judge_sample": 1}))
    result = anonymizer.evaluate(anonymizer.preview(resolve_input(input), num_records))
    for index in range(len(result)):
        result.display_record(index)
    raise Exit(Status.INCOMPLETE if result.failed_records else Status.DONE)
