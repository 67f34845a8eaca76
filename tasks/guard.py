"""Keep the data out of the errors that Prefect logs and stores, and show each as one sentence."""

import functools
import logging
import re
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from prefect.context import FlowRunContext
from prefect.exceptions import CancelledRun, PrefectSignal

from leakgauge.errors import LeakgaugeError, StepError, describe
from leakgauge.formats.settings import InputSettings
from leakgauge.settings import SETTING_NAMES

P = ParamSpec("P")
R = TypeVar("R")
# With the placeholder for its value, as in `--spans FILE`.
_FLAG = re.compile(r"(?<![^\s(])--([a-z][a-z0-9-]*)(?![\w/]|\.\w)(?: (?:NAME|FILE|DIR)(?:=\w+)?\b)?")
_PARAMETERS = {"map": "label_aliases", "labels": "entity_labels"}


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


def in_form_terms(message: str) -> str:
    """Messages advise flags, which a deployment's run does not have. There, name the form's field for each flag."""
    context = FlowRunContext.get()
    if not (context and context.flow and context.flow_run and context.flow_run.deployment_id):
        return message
    titles = {name: field["title"] for name, field in context.flow.parameters.properties.items()}
    return name_fields(message, titles)


def name_fields(message: str, titles: dict[str, str]) -> str:
    def field_for(flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        if title := titles.get(name) or titles.get(_PARAMETERS.get(name, "")):
            return f'"{title}"'
        for holder, keys in (("more_settings", SETTING_NAMES), ("input_settings", InputSettings.model_fields)):
            if holder in titles and name in keys:
                return f'{name} (under "{titles[holder]}")'
        return flag[0]

    return _FLAG.sub(field_for, message)


for _logger in ("prefect.flow_runs", "prefect.task_runs"):
    logging.getLogger(_logger).addFilter(_without_traceback)
