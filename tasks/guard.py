"""Keep the data out of the errors that Prefect logs and stores, and show each as one sentence."""

import functools
import logging
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from prefect.exceptions import CancelledRun, PrefectSignal

from leakgauge.errors import LeakgaugeError, StepError, describe
from leakgauge.tasks.form_terms import in_form_terms

P = ParamSpec("P")
R = TypeVar("R")


def guarded(function: Callable[P, R]) -> Callable[P, R]:
    """Replace any error with one of ours that has no cause, no context and no library's message."""

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except (CancelledRun, PrefectSignal):
            raise
        except LeakgaugeError as error:
            safe = type(error)(in_form_terms(str(error)))
        except Exception as error:
            safe = StepError(f"The {function.__name__} step stopped: {describe(error)}.")
        # Raised inside `except`, it would carry the original along, even with `from None`.
        raise safe

    return wrapper


def _without_traceback(record: logging.LogRecord) -> bool:
    """The traceback of a guarded error shows only Prefect's engine and the guard."""
    error = record.exc_info[1] if record.exc_info else None
    if not isinstance(error, LeakgaugeError):
        return True
    record.msg, record.args, record.exc_info = str(error), None, None
    # A deployment's process logs the error again as it exits.
    run_id, logged_in = vars(record).get("flow_run_id"), vars(error).get("logged_in")
    vars(error)["logged_in"] = run_id
    return run_id is None or run_id != logged_in


for _logger in ("prefect.flow_runs", "prefect.task_runs"):
    logging.getLogger(_logger).addFilter(_without_traceback)
