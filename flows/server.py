"""A Prefect server of our own, for as long as a command needs it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from filelock import FileLock
from prefect.settings import get_current_settings

from leakgauge.errors import SettingsError
from leakgauge.flows.login import HOME_ADVICE
from leakgauge.flows.middleware import is_loopback
from leakgauge.flows.server_process import LOOPBACK, ServerProcess, listen, take_preloaded_server
from leakgauge.storage.files import private_folder


@dataclass(frozen=True)
class RunningServer:
    origin: str
    password: str = field(repr=False)

    @property
    def api_url(self) -> str:
        return f"{self.origin}/api"


@contextmanager
def running_server(
    host: str = LOOPBACK, port: int = 0, *, temporary: bool, verbose: bool = False
) -> Iterator[RunningServer]:
    """A temporary server has no UI and no scheduler, and always a generated password. Port 0 is any free one."""
    settings = get_current_settings()
    password = "" if temporary else _chosen_password(host)
    prefect_home = private_folder(settings.home, HOME_ADVICE)
    # Two first starts at once would both migrate the database.
    with FileLock(prefect_home / "leakgauge-start.lock"):
        _check_port(host, port)
        preloaded = take_preloaded_server() if temporary and (host, port) == (LOOPBACK, 0) else None
        variables = settings.to_environment_variables(exclude_unset=True)
        process = preloaded or ServerProcess(
            host, port, variables, temporary=temporary, verbose=verbose, password=password
        )
        try:
            origin = process.start()
        except BaseException:
            process.kill()
            raise
    try:
        yield RunningServer(origin, process.password)
    finally:
        process.stop()


def _chosen_password(host: str) -> str:
    """Empty if the user chose none. Other machines could not read a generated one."""
    secret = get_current_settings().server.api.auth_string
    if secret is None and not is_loopback(host):
        raise SettingsError("Serving beyond loopback needs a login: set PREFECT_SERVER_API_AUTH_STRING=user:password.")
    if secret is not None and not secret.get_secret_value().strip(": "):
        raise SettingsError("PREFECT_SERVER_API_AUTH_STRING is empty: set it to user:password.")
    return secret.get_secret_value() if secret else ""


def _check_port(host: str, port: int) -> None:
    try:
        listen(host, port).close()
    except OSError:
        raise SettingsError(f"Port {port} on {host} is taken or not available: choose another with --port.") from None
