"""Judge the output of other tools, on one pass of the judge. Its DAG is in `leakgauge.app.dag`."""

from typing import Any

from prefect import flow

from leakgauge.app.job import plan_audit
from leakgauge.flows import parameters as p
from leakgauge.flows.pipeline import run_pipeline
from leakgauge.flows.runs import output_folder
from leakgauge.tasks.guard import guarded


@flow(persist_result=False)
@guarded
def audit(
    input: p.Input,
    out: p.Out,
    anonymized_column: p.AnonymizedColumn = None,
    spans: p.Spans = None,
    config: p.Config = "",
    text_column: p.TextColumn = None,
    id_column: p.IdColumn = "",
    labels: p.Labels = "",
    data_summary: p.DataSummary = "",
    judge_url: p.JudgeUrl = "",
    judge_model: p.JudgeModel = "",
    matching: p.Matching = None,
    min_coverage: p.MinCoverage = None,
    min_f1: p.MinF1 = None,
    max_unjudged: p.MaxUnjudged = None,
    baseline: p.Baseline = "",
    series: p.Series = "",
    folder_per_run: p.FolderPerRun = False,
    more_settings: p.MoreSettings = None,
) -> Any:
    """Measure what still leaks from another tool's output, and rank several side by side."""
    settings = p.settings_from(locals())
    folder = output_folder(out, folder_per_run=folder_per_run)
    return run_pipeline(plan_audit(input, folder, settings, anonymized_column or [], spans or []))
