"""Keep the data out of the errors that Prefect logs and stores."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from prefect.exceptions import CancelledRun, PrefectSignal

from leakgauge.errors import LeakgaugeError, StepError, describe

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
            safe = type(error)(str(error))
        except Exception as error:
            safe = StepError(f"The {function.__name__} step stopped: {describe(error)}.")
        # Raised inside `except`, it would carry the original along, even with `from None`.
        raise safe

    return wrapper
