"""Retries for the Python API. In a flow, Prefect does the same for each task."""

import time

from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Batch
from leakgauge.pipeline.step import Step, transient_reasons


def run_with_retries(step: Step, context: Context, batch: Batch) -> Batch:
    result = step.run(context, batch)
    for delay in context.settings.retry_delays:
        if not transient_reasons(result):
            break
        time.sleep(delay)
        result = step.run(context, batch)
    return result
