"""`leakgauge run` and `leakgauge audit`."""

from typing import Annotated

from typer import Option

from leakgauge.cli import options as o


def run(
    input: o.Input,
    out: o.Out,
    config: o.Config = None,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    keep: o.Keep = None,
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
    judge_sample: o.JudgeSample = None,
    matching: o.Matching = None,
    compute_detection_validity: o.Validity = None,
    min_coverage: o.MinCoverage = None,
    min_f1: o.MinF1 = None,
    min_recall: o.MinRecall = None,
    max_unjudged: o.MaxUnjudged = None,
    baseline: o.Baseline = None,
    series: o.Series = None,
    cache_dir: o.CacheDir = None,
    dask_scheduler: o.DaskScheduler = None,
    verbose: o.Verbose = False,
) -> None:
    """Detect, anonymize, judge, score and publish: the main job."""
    given = o.given_settings(locals())
    from leakgauge.app.job import plan_run
    from leakgauge.cli.launch import launch
    from leakgauge.config.run import load_settings

    plan = plan_run(input, out, load_settings(config, given))
    launch(plan, {"input": input, "config": str(config or ""), **given}, verbose=verbose)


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
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    keep: o.Keep = None,
    format: o.Format = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    sheet: o.Sheet = None,
    header_row: o.HeaderRow = None,
    labels: o.Labels = None,
    data_summary: o.DataSummary = None,
    strategy: Annotated[
        str | None, Option(help="How to replace the spans of a file. `rewrite` takes a column's text as rewritten.")
    ] = None,
    strict_entity_protection: o.Strict = None,
    judge: o.Judge = None,
    judge_url: o.JudgeUrl = None,
    judge_model: o.JudgeModel = None,
    judge_sample: o.JudgeSample = None,
    matching: o.Matching = None,
    compute_detection_validity: o.Validity = None,
    min_coverage: o.MinCoverage = None,
    min_f1: o.MinF1 = None,
    min_recall: o.MinRecall = None,
    max_unjudged: o.MaxUnjudged = None,
    baseline: o.Baseline = None,
    series: o.Series = None,
    cache_dir: o.CacheDir = None,
    dask_scheduler: o.DaskScheduler = None,
    verbose: o.Verbose = False,
) -> None:
    """Measure what still leaks from another tool's output. Several outputs are ranked."""
    given = o.given_settings(locals())
    from leakgauge.app.job import plan_audit
    from leakgauge.cli.launch import launch
    from leakgauge.config.run import load_settings

    plan = plan_audit(input, out, load_settings(config, given), anonymized_column or [], spans or [])
    audited = {"anonymized_column": anonymized_column, "spans": spans}
    launch(plan, {"input": input, "config": str(config or ""), **audited, **given}, verbose=verbose)
