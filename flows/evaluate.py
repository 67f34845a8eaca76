"""The main job.

load -> detect -> anonymize -+-> filter -> score -> publish
  +---> extract (the judge) -+
"""

from functools import partial
from typing import Any

from prefect import flow

from leakgauge.app.job import plan_run
from leakgauge.flows import parameters as p
from leakgauge.flows.batches import Part
from leakgauge.flows.runs import Run, output_folder, start_run
from leakgauge.runtime.batches import BatchRef
from leakgauge.tasks.anonymize import anonymize
from leakgauge.tasks.detect import detect
from leakgauge.tasks.extract import extract
from leakgauge.tasks.filter import filter_leaks
from leakgauge.tasks.guard import guarded
from leakgauge.tasks.rate import rate
from leakgauge.tasks.repair import repair
from leakgauge.tasks.rewrite import rewrite
from leakgauge.tasks.validity import check_validity


def submit_batch(run: Run, loaded: list[BatchRef]) -> list[Part]:
    (records,) = loaded
    spans = run.submit(detect, [records])
    candidates = run.submit(extract, [records])
    output = run.submit(anonymize, [records, spans])
    parts: list[Part] = [records, spans, candidates, output]
    if run.settings.rewrites:
        parts.append(run.submit(rewrite, parts))
    parts.append(run.submit(filter_leaks, parts))
    if run.settings.repairs:
        parts.append(run.submit(repair, parts))
    if run.settings.compute_detection_validity:
        parts.append(run.submit(check_validity, parts))
    if run.settings.rates_rewrites:
        parts.append(run.submit(rate, parts))
    return parts


@flow(persist_result=False)
@guarded
def evaluate(
    input: p.Input,
    out: p.Out,
    config: p.Config = "",
    text_column: p.TextColumn = None,
    id_column: p.IdColumn = "",
    labels: p.Labels = "",
    data_summary: p.DataSummary = "",
    strategy: p.Strategy = None,
    detector: p.Detector = "",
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
    """Anonymize the input, and measure what still leaks."""
    settings = p.settings_from(locals())
    with start_run(plan_run(input, output_folder(out, folder_per_run=folder_per_run), settings)) as run:
        batches = run.for_each_batch("Anonymizing and judging", run.load(), partial(submit_batch, run))
        return run.publish([run.score(batches)])
