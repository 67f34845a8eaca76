"""A Prefect server of our own, for as long as a command needs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock
from prefect.settings import get_current_settings

from leakgauge.errors import SettingsError
from leakgauge.flows.middleware import is_loopback
from leakgauge.flows.server_process import LOOPBACK, ServerProcess, listen, take_preloaded_server
from leakgauge.io.storage.files import private_folder


@contextmanager
def running_server(host: str = LOOPBACK, port: int = 0, *, temporary: bool, verbose: bool = False) -> Iterator[str]:
    """Yield the API's address. A temporary server has no UI and no scheduler, and port 0 is any free one."""
    settings = get_current_settings()
    _check_authentication(host)
    prefect_home = private_folder(settings.home, "Set PREFECT_HOME to a folder that you can write.")
    # Two first starts at once would both migrate the database.
    with FileLock(prefect_home / "leakgauge-start.lock"):
        _check_port(host, port)
        preloaded = take_preloaded_server() if temporary and (host, port) == (LOOPBACK, 0) else None
        process = preloaded or ServerProcess(
            host, port, settings.to_environment_variables(exclude_unset=True), temporary=temporary, verbose=verbose
        )
        try:
            origin = process.start()
        except BaseException:
            process.kill()
            raise
    try:
        yield f"{origin}/api"
    finally:
        process.stop()


def _check_authentication(host: str) -> None:
    secret = get_current_settings().server.api.auth_string
    if secret is None and not is_loopback(host):
        raise SettingsError("Serving beyond loopback needs a login: set PREFECT_SERVER_API_AUTH_STRING=user:password.")
    if secret is not None and not secret.get_secret_value().strip(": "):
        raise SettingsError("PREFECT_SERVER_API_AUTH_STRING is empty: set it to user:password.")


def _check_port(host: str, port: int) -> None:
    try:
        listen(host, port).close()
    except OSError:
        raise SettingsError(f"Port {port} on {host} is taken or not available: choose another with --port.") from None
