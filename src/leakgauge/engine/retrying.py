"""Retries for the Python API. In a flow, Prefect does the same for each task."""

import time

from leakgauge.engine.context import Context
from leakgauge.engine.step import Step, transient_reasons
from leakgauge.schemas.batch import Batch


def run_with_retries(step: Step, context: Context, batch: Batch) -> Batch:
    result = step.run(context, batch)
    for delay in context.settings.retry_delays:
        if not transient_reasons(result):
            break
        time.sleep(delay)
        result = step.run(context, batch)
    return result
