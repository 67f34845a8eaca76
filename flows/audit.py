"""Judge the output of other tools, on one pass of the judge.

load -> adopt (each output) -+-> filter -> score -> publish
  +---> extract (the judge) -+
"""

from functools import partial
from typing import Any

from prefect import flow

from leakgauge.app.job import plan_audit
from leakgauge.flows import parameters as p
from leakgauge.flows.batches import Part
from leakgauge.flows.runs import Run, output_folder, start_run
from leakgauge.runtime.batches import BatchRef
from leakgauge.tasks.adopt import adopt
from leakgauge.tasks.extract import extract
from leakgauge.tasks.filter import filter_leaks
from leakgauge.tasks.guard import guarded
from leakgauge.tasks.rate import rate
from leakgauge.tasks.validity import check_validity


def submit_batch(run: Run, loaded: list[BatchRef]) -> list[Part]:
    """The parts of each output, one output after another."""
    records, with_outputs = loaded
    candidates = run.submit(extract, [records])
    submitted: list[Part] = []
    for output in run.job.plan.outputs:
        parts: list[Part] = [records, run.submit(adopt, [with_outputs], output=output), candidates]
        parts.append(run.submit(filter_leaks, parts))
        if run.settings.compute_detection_validity:
            parts.append(run.submit(check_validity, parts))
        if run.settings.rates_rewrites:
            parts.append(run.submit(rate, parts))
        submitted += parts
    return submitted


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
    plan = plan_audit(input, folder, settings, anonymized_column or [], spans or [])
    with start_run(plan) as run:
        batches = run.for_each_batch("Judging", run.load(), partial(submit_batch, run))
        each = len(batches[0]) // len(plan.outputs)
        return run.publish(
            [
                run.score([parts[number * each : (number + 1) * each] for parts in batches], output.name)
                for number, output in enumerate(plan.outputs)
            ]
        )
