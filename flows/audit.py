"""Judge the output of other tools, on one pass of the judge. Its DAG is in `leakgauge.pipeline.dag`."""

from typing import Any

from prefect import flow

from leakgauge.flows import parameters as p
from leakgauge.flows.attempts import with_attempt_setup
from leakgauge.flows.pipeline import planned, run_pipeline
from leakgauge.settings import RunSettings
from leakgauge.tasks.guard import guarded


@flow(persist_result=False)
@guarded
@with_attempt_setup
@p.with_setting_parameters("audit")
def audit(
    input: p.Input,
    out: p.Out,
    anonymized_column: p.AnonymizedColumn = None,
    spans: p.Spans = None,
    *,
    settings: RunSettings,
    folder_per_run: p.FolderPerRun = False,
) -> Any:
    """Measure what still leaks from another tool's output, and rank several side by side."""
    audited = (anonymized_column or [], spans or [])
    with planned(input, out, settings, audited, folder_per_run=folder_per_run) as plan:
        return run_pipeline(plan)
