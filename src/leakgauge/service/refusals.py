"""Why a request is turned away, and the one place that answers it."""

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from leakgauge.errors import LeakgaugeError


class Refusal(LeakgaugeError):  # noqa: N818
    status = 400
    reason = "invalid"
    """Its label in the counters."""


class Unauthorized(Refusal):
    status, reason = 401, "secret"


class ForeignOrigin(Refusal):
    status, reason = 403, "origin"


class TooSlow(Refusal):
    status, reason = 408, "time"


class Invalid(Refusal):
    status = 422


class TooLarge(Refusal):
    status, reason = 413, "size"


class Overloaded(Refusal):
    status, reason = 503, "queue"


class Failed(Refusal):
    status, reason = 500, "failed"


_HEADERS = {401: {"WWW-Authenticate": 'Basic realm="leakgauge"'}, 503: {"Retry-After": "1"}}


async def answer_refusal(request: Request, refusal: Refusal) -> Response:
    """Every refusal comes here, a guard's or a route's. A guard refuses before the body has been read."""
    return JSONResponse({"error": str(refusal)}, refusal.status, _HEADERS.get(refusal.status))
