"""A Prefect server in a child process, which ends with its parent, even one that is killed."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2
from filelock import FileLock
from prefect.settings import get_current_settings

from leakgauge.errors import SettingsError, StepError
from leakgauge.flows.middleware import is_loopback, reject_non_local_requests, retry_on_503
from leakgauge.io.storage.files import home, private_folder

LOOPBACK = "127.0.0.1"
_START_SECONDS = 180  # the first start migrates the database
_STOP_SECONDS = 15


@contextmanager
def running_server(host: str = LOOPBACK, port: int = 0, *, temporary: bool, verbose: bool = False) -> Iterator[str]:
    """Yield the API's address. A temporary server has no UI and no scheduler, and port 0 is any free one."""
    settings = get_current_settings()
    _check_authentication(host)
    prefect_home = private_folder(settings.home, "Set PREFECT_HOME to a folder that you can write.")
    # Two first starts at once would both migrate the database.
    with FileLock(prefect_home / "leakgauge-start.lock"):
        port = _free_port(host, port)
        origin = _origin(host, port)
        defaults = {
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": origin,
            "PREFECT_SERVER_UI_API_URL": "/api",
            "PREFECT_SERVER_UI_ENABLED": str(not temporary),
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home() / "ui"),
        }
        output = None if verbose else subprocess.DEVNULL
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, host, str(port), "temporary" if temporary else "full"],
            env={**defaults, **os.environ, **settings.to_environment_variables(exclude_unset=True)},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=output,
            start_new_session=True,  # so that after Ctrl-C it still records the run's end
        )
        try:
            _wait_until_healthy(process, origin)
        except BaseException:
            process.kill()
            process.communicate()
            raise
    try:
        yield f"{origin}/api"
    finally:
        try:
            process.communicate(timeout=_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _check_authentication(host: str) -> None:
    secret = get_current_settings().server.api.auth_string
    if secret is None and not is_loopback(host):
        raise SettingsError("Serving beyond loopback needs a login: set PREFECT_SERVER_API_AUTH_STRING=user:password.")
    if secret is not None and not secret.get_secret_value().strip(": "):
        raise SettingsError("PREFECT_SERVER_API_AUTH_STRING is empty: set it to user:password.")


def _origin(host: str, port: int) -> str:
    reachable = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def _free_port(host: str, port: int) -> int:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        raise SettingsError(f"Port {port} on {host} is taken or not available: choose another with --port.") from None


def _wait_until_healthy(process: subprocess.Popen[bytes], origin: str) -> None:
    deadline = time.monotonic() + _START_SECONDS
    with httpx2.Client(trust_env=False) as client:
        while process.poll() is None and time.monotonic() < deadline:
            try:
                if client.get(f"{origin}/api/health").is_success:
                    return
            except httpx2.TransportError:
                pass
            time.sleep(0.1)
    raise StepError("The Prefect server did not start. Run again with --verbose to see why.")


def _serve_until_stdin_closes(host: str, port: int, temporary: bool) -> None:
    import uvicorn
    from prefect.server.api.server import create_app

    app = retry_on_503(create_app(ephemeral=temporary, final=True))
    if get_current_settings().server.api.auth_string is None:
        app = reject_non_local_requests(app)
    config = uvicorn.Config(app, host=host, port=port, log_level="error", lifespan="on", timeout_graceful_shutdown=3)
    server = uvicorn.Server(config)

    def stop_at_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        server.should_exit = True

    threading.Thread(target=stop_at_end_of_input, daemon=True).start()
    server.run()


if __name__ == "__main__":
    _serve_until_stdin_closes(sys.argv[1], int(sys.argv[2]), sys.argv[3] == "temporary")
