"""The main job. Its DAG is in `leakgauge.pipeline.dag`."""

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
@p.with_setting_parameters("run")
def evaluate(input: p.Input, out: p.Out, *, settings: RunSettings, folder_per_run: p.FolderPerRun = False) -> Any:
    """Anonymize the input, and measure what still leaks."""
    with planned(input, out, settings, folder_per_run=folder_per_run) as plan:
        return run_pipeline(plan)
