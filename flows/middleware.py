"""What our server adds around Prefect's application."""

import asyncio
import ipaddress
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

App = Callable[[Any, Any, Any], Awaitable[None]]
_RETRY_DELAYS = (0.1, 0.2, 0.5, 1, 1, 2, 2, 3)  # seconds; on a busy machine one write can take several


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def reject_non_local_requests(app: App) -> App:
    """Any web page can send requests to a loopback port, and a run can send the data to any judge."""

    async def local_only_app(scope: Any, receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope.get("headers", ())}
        host = headers.get(b"host", "localhost")
        own_page = urlsplit(headers.get(b"origin", f"//{host}")).netloc == host
        if own_page and is_loopback(urlsplit(f"//{host}").hostname or ""):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": HTTPStatus.FORBIDDEN})
            await send({"type": "http.response.body", "body": b"To serve others, set PREFECT_SERVER_API_AUTH_STRING."})

    return local_only_app


def retry_on_503(app: App) -> App:
    """Two writes at once to SQLite give a 503. Prefect's client tries again, but a click in its UI would be lost."""

    async def retrying_app(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        request = [await receive()]
        while request[-1].get("more_body"):
            request.append(await receive())
        for delay in _RETRY_DELAYS:
            if await _forward_unless_busy(app, dict(scope), _replay_request(request, receive), send):
                return None
            await asyncio.sleep(delay)
        return await app(scope, _replay_request(request, receive), send)

    return retrying_app


def _replay_request(request: list[Any], receive: Any) -> Any:
    unread = iter(request)

    async def replay() -> Any:
        return next(unread, None) or await receive()

    return replay


async def _forward_unless_busy(app: App, scope: Any, receive: Any, send: Any) -> bool:
    busy = False

    async def send_unless_busy(message: Any) -> None:
        nonlocal busy
        busy = busy or message.get("status") == HTTPStatus.SERVICE_UNAVAILABLE
        if not busy:
            await send(message)

    try:
        await app(scope, receive, send_unless_busy)
    except Exception:
        if not busy:  # the application raises its error again once it has answered
            raise
    return not busy
