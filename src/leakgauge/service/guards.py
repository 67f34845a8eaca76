"""What every request passes through: access, the limits on its body, and errors that quote nothing of it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Request
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from leakgauge.errors import InputError, describe
from leakgauge.service.access import check_access
from leakgauge.service.refusals import Failed, Invalid, Overloaded, Refusal, TooLarge, TooSlow, answer_refusal
from leakgauge.service.service import Service

logger = logging.getLogger(__name__)


class Guards:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._options, self._counters = app, service.options, service.counters
        self._held_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = time.perf_counter()

        async def count_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "none")
                self._counters.requests.labels(route, message["status"]).inc()
                self._counters.seconds.labels(route).observe(time.perf_counter() - started)
            await send(message)

        request = Request(scope, receive)
        try:
            check_access(scope["path"], request.headers, self._options.secret)
            async with self._holding_body(request) as body:
                await self._app(scope, _replaying(body, receive), count_and_send)
        except ClientDisconnect:
            return
        except Exception as error:  # the server would log its traceback, which may quote the text
            refusal = _as_refusal(error)
            self._counters.refusals.labels(refusal.reason).inc()
            response = await answer_refusal(Request(scope), refusal)
            await response(scope, receive, count_and_send)

    @asynccontextmanager
    async def _holding_body(self, request: Request) -> AsyncIterator[bytes]:
        self._check_size(int(request.headers.get("content-length", 0)))
        body = bytearray()
        try:
            await self._read_into(body, request)
            yield bytes(body)
        finally:
            self._held_bytes -= len(body)

    async def _read_into(self, body: bytearray, request: Request) -> None:
        most_held = self._options.max_held_bytes
        try:
            async with asyncio.timeout(self._options.body_seconds):
                async for chunk in request.stream():
                    self._check_size(len(body) + len(chunk))
                    if self._held_bytes + len(chunk) > most_held:
                        raise Overloaded(f"The queue is at its limit of {most_held:,} bytes. Try again shortly.")
                    self._held_bytes += len(chunk)
                    body += chunk
        except TimeoutError:
            raise TooSlow(f"The body did not arrive within {self._options.body_seconds:g} seconds.") from None

    def _check_size(self, size: int) -> None:
        if size > self._options.max_request_bytes:
            raise TooLarge(f"The request is larger than the limit of {self._options.max_request_bytes:,} bytes.")


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError):
        return Invalid(str(error))
    logger.error("A request failed: %s", describe(error))
    return Failed(f"The request failed: {describe(error)}")
