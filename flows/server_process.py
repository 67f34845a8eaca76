"""The child process that holds a Prefect server. Importing this module does not import Prefect.

The child loads its code, waits for a byte on its input, opens the database, prints its port, and serves until its input
closes. So it ends with its parent, even one that is killed.
"""

import asyncio
import atexit
import gc
import json
import os
import secrets
import socket
import subprocess
import sys
import threading
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from leakgauge.errors import StepError
from leakgauge.storage.files import home

LOOPBACK = "127.0.0.1"
_START_SECONDS = 300  # the first start migrates the database
_STOP_SECONDS = 15
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
_TEMPORARY_DEFAULTS = {
    "PREFECT_SERVER_UI_ENABLED": "false",
    # Only the UI's catalogue needs every block type. A block that is saved registers its own.
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
}
_UI_DEFAULTS = {"PREFECT_SERVER_UI_API_URL": "/api", "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false"}
App = Callable[[Any, Any, Any], Awaitable[None]]
LOGIN_PATH = "/leakgauge-login"
_LOGIN_PAGE = b"""<!doctype html><script>
if (location.hash) localStorage.setItem("prefect-password", location.hash.slice(1));
location.replace("/");
</script>"""
_RETRY_DELAYS = (0.1, 0.2, 0.5, 1, 1, 2, 2, 3)  # seconds; on a busy machine one write can take several


class ServerProcess:
    def __init__(
        self, host: str, port: int, settings: Mapping[str, str], *, temporary: bool, verbose: bool, password: str = ""
    ) -> None:
        # A new one at each start, so whoever takes the port in between can catch only one that no longer works.
        self.password = password or f"leakgauge:{secrets.token_hex(16)}"
        if temporary:
            defaults = _TEMPORARY_DEFAULTS
        else:
            defaults = _UI_DEFAULTS | {"PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home() / "ui")}
        self._host = host
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, host, str(port), "temporary" if temporary else "full"],
            env={**defaults, **os.environ, **settings, "PREFECT_SERVER_API_AUTH_STRING": self.password},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if verbose else subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,  # so that after Ctrl-C it still records the run's end
        )

    def start(self) -> str:
        """Let it serve, and return its origin once it does."""
        assert self._process.stdin
        assert self._process.stdout
        deadline = threading.Timer(_START_SECONDS, self._process.kill)
        deadline.start()
        try:
            self._process.stdin.write(b"\n")
            return _origin(self._host, int(self._process.stdout.readline()))
        except (OSError, ValueError):
            raise StepError("The Prefect server did not start. Run again with --verbose to see why.") from None
        finally:
            deadline.cancel()

    def stop(self) -> None:
        try:
            self._process.communicate(timeout=_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self) -> None:
        with self._process:
            self._process.kill()


_preloaded: list[ServerProcess] = []


def preload_temporary_server(*, verbose: bool) -> None:
    """Let a server load its code, which takes seconds, while this process loads its own.

    Only Prefect can tell whether a profile names a server, so this one may go unused. Once Prefect is imported there is
    little left to wait for, and the settings may no longer be those that a child would find.
    """
    if not (_preloaded or os.environ.get("PREFECT_API_URL") or "prefect" in sys.modules):
        _preloaded.append(ServerProcess(LOOPBACK, 0, {}, temporary=True, verbose=verbose))
        atexit.register(discard_preloaded_server)


def take_preloaded_server() -> ServerProcess | None:
    return _preloaded.pop() if _preloaded else None


def discard_preloaded_server() -> None:
    if process := take_preloaded_server():
        process.kill()


def listen(host: str, port: int) -> socket.socket:
    return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)


def _origin(host: str, port: int) -> str:
    reachable = {"0.0.0.0": LOOPBACK, "localhost": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def _serve(host: str, port: int, temporary: bool) -> None:
    to_parent = os.dup(sys.stdout.fileno())
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    listener = listen(host, port)
    port = listener.getsockname()[1]
    os.environ.setdefault("PREFECT_SERVER_CORS_ALLOWED_ORIGINS", _origin(host, port))

    gc.disable()  # what the imports make stays, so collecting is wasted on it
    import uvicorn
    from prefect.server.api.server import create_app

    from leakgauge.flows.server_process import retry_on_503, with_login_page, with_newest_artifacts_first

    app = with_login_page(
        with_newest_artifacts_first(retry_on_503(create_app(ephemeral=temporary, final=not temporary)))
    )
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    gc.enable()

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                os.write(to_parent, b"%d\n" % port)

    server = Server(uvicorn.Config(app, log_level="error", lifespan="on", timeout_graceful_shutdown=3))

    def stop_at_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        server.should_exit = True

    if os.read(sys.stdin.fileno(), 1):
        threading.Thread(target=stop_at_end_of_input, daemon=True).start()
        server.run([listener])


if __name__ == "__main__":
    _serve(sys.argv[1], int(sys.argv[2]), sys.argv[3] == "temporary")
    os._exit(0)  # the database is closed, and unloading the modules would take another second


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


def with_newest_artifacts_first(app: App) -> App:
    """Both UIs ask for a run's artifacts in the order of their ids, which are random."""

    async def sorting_app(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http" or scope["path"] != "/api/artifacts/filter":
            return await app(scope, receive, send)
        request = await _read_request(receive)
        with suppress(ValueError):  # the application says what is wrong with it
            query = json.loads(b"".join(part.get("body", b"") for part in request))
            if isinstance(query, dict) and query.get("sort", "ID_DESC") == "ID_DESC":
                request = [{"type": "http.request", "body": json.dumps(query | {"sort": "CREATED_DESC"}).encode()}]
        return await app(scope, _replay_request(request, receive), send)

    return sorting_app


def retry_on_503(app: App) -> App:
    """Two writes at once to SQLite give a 503. Prefect's client tries again, but a click in its UI would be lost."""

    async def retrying_app(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        request = await _read_request(receive)
        for delay in _RETRY_DELAYS:
            if await _forward_unless_busy(app, dict(scope), _replay_request(request, receive), send):
                return None
            await asyncio.sleep(delay)
        return await app(scope, _replay_request(request, receive), send)

    return retrying_app


async def _read_request(receive: Any) -> list[Any]:
    request = [await receive()]
    while request[-1].get("more_body"):
        request.append(await receive())
    return request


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
