"""The main job. Its DAG is in `leakgauge.app.dag`."""

from typing import Any

from prefect import flow

from leakgauge.app.job import plan_run
from leakgauge.config.run import RunSettings
from leakgauge.flows import parameters as p
from leakgauge.flows.attempts import with_attempt_setup
from leakgauge.flows.pipeline import run_pipeline
from leakgauge.flows.runs import output_folder
from leakgauge.tasks.guard import guarded


@flow(persist_result=False)
@guarded
@with_attempt_setup
@p.with_setting_parameters("run")
def evaluate(input: p.Input, out: p.Out, settings: RunSettings, folder_per_run: p.FolderPerRun = False) -> Any:
    """Anonymize the input, and measure what still leaks."""
    return run_pipeline(plan_run(input, output_folder(out, folder_per_run=folder_per_run), settings))
