"""What our server adds around Prefect's application."""

import asyncio
import ipaddress
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any

App = Callable[[Any, Any, Any], Awaitable[None]]
LOGIN_PATH = "/leakgauge-login"
_LOGIN_PAGE = b"""<!doctype html><script>
if (location.hash) localStorage.setItem("prefect-password", location.hash.slice(1));
location.replace("/");
</script>"""
_RETRY_DELAYS = (0.1, 0.2, 0.5, 1, 1, 2, 2, 3)  # seconds; on a busy machine one write can take several


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def with_login_page(app: App) -> App:
    """Prefect's UI reads its password from the browser's storage, which only a page of this origin can fill."""

    async def app_with_page(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http" or scope["path"] != LOGIN_PATH:
            return await app(scope, receive, send)
        headers = [(b"content-type", b"text/html")]
        await send({"type": "http.response.start", "status": HTTPStatus.OK, "headers": headers})
        await send({"type": "http.response.body", "body": _LOGIN_PAGE})
        return None

    return app_with_page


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
