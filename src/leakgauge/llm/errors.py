"""The ways in which one request fails. No message holds anything that the server said."""

from leakgauge.errors import RecordError


class RequestError(RecordError):
    """Asking the same again would fail the same."""


class BusyError(RequestError):
    transient = True


class TooLongError(RequestError):
    """The prompt or the reply did not fit. A smaller piece of the record may."""
