"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_USAGE = 2
    INCOMPLETE = 3
    """Done, but some records failed or went unjudged."""
    BROKE = 4
    """Could not finish, as on a full disk."""
