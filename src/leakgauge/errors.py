"""The errors that leakgauge raises. Their messages never quote a record, so they are safe to log."""

import errno
import os
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


class LeakgaugeError(Exception):
    """Takes one argument: a sentence for the user."""


class UsageError(LeakgaugeError):
    """The user has to change something before trying again."""


class InputError(UsageError):
    """The data cannot be read as asked."""


class NoRecordsError(InputError):
    """The input is empty, which is no error for an incremental run."""


class SettingsError(UsageError):
    """A setting is wrong, or an endpoint rejects its key or model name."""


class ModelUnavailableError(UsageError):
    """A local model cannot be found, fetched or loaded."""


class TransientError(LeakgaugeError):
    """The same call may succeed later."""


class RecordError(LeakgaugeError):
    """One record cannot go through a step. The others go on."""

    transient = False
    whole_batch = False
    """No part of the batch would fare better, so it is not split to find a record at fault."""


class StepError(LeakgaugeError):
    """A step broke for a reason that is no single record's."""


class InputChangedError(StepError):
    """A file was written to while it was being read, so what was read may be any part of it."""


class GateError(LeakgaugeError):
    """The run finished and published, but a gate did not pass."""


FATAL_ERRORS = (UsageError, TransientError, OSError)
"""Errors that are no record's fault."""


def attempt(work: Callable[[T], R], item: T) -> R | Exception:
    """The error takes the place of the result, so that one record never costs another its own."""
    try:
        return work(item)
    except FATAL_ERRORS:
        raise
    except Exception as error:
        return error


def describe(error: BaseException) -> str:
    """Say what went wrong without the error's own text, which in most libraries quotes the data."""
    return str(error) if isinstance(error, LeakgaugeError) else describe_foreign(error)


def describe_foreign(error: BaseException) -> str:
    """The error's type and place. It suits a plug-in's error too, which may be of our type and still quote data."""
    if isinstance(error, OSError) and error.errno and error.errno in errno.errorcode:
        return f"{type(error).__name__} ({os.strerror(error.errno)})"
    frames = traceback.extract_tb(error.__traceback__)
    place = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}{place}"
