"""Exit statuses."""

from enum import IntEnum

from leakgauge.errors import GateError, LeakgaugeError, UsageError


class Status(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_USAGE = 2
    INCOMPLETE = 3
    """Done, but some records failed or went unjudged."""
    BROKE = 4
    """Could not finish, as on a full disk."""


def status_of(error: LeakgaugeError) -> Status:
    if isinstance(error, GateError):
        return Status.GATE_FAILED
    return Status.BAD_USAGE if isinstance(error, UsageError) else Status.BROKE
