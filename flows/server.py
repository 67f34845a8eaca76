"""The Prefect server that a command reports to, be it the configured one or our own, and how it logs in."""

import base64
import html
import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from prefect import get_client
from prefect.events.worker import EventsWorker
from prefect.exceptions import PrefectHTTPStatusError
from prefect.logging.handlers import APILogWorker, PrefectConsoleHandler
from prefect.settings import (
    PREFECT_API_AUTH_STRING,
    PREFECT_API_URL,
    PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED,
    get_current_settings,
    temporary_settings,
)
from pydantic import SecretStr

from leakgauge.errors import SettingsError
from leakgauge.flows.server_process import (
    LOGIN_PATH,
    LOOPBACK,
    ServerProcess,
    discard_preloaded_server,
    listen,
    take_preloaded_server,
)
from leakgauge.storage.files import private_folder, write_atomically
from leakgauge.text.hosts import is_loopback

_HOME_ADVICE = "Set PREFECT_HOME to a folder that you can write."
_PASSWORD_FILE = "password"


@dataclass(frozen=True)
class RunningServer:
    origin: str
    password: str = field(repr=False)

    @property
    def api_url(self) -> str:
        return f"{self.origin}/api"


def server_is_configured() -> bool:
    return bool(get_current_settings().api.url)


@contextmanager
def prefect_session(verbose: bool = False) -> Iterator[None]:
    """Use the configured server, or else a temporary one."""
    with ExitStack() as stack:
        if not verbose:
            stack.enter_context(quiet_console())
        if server_is_configured():
            discard_preloaded_server()
            check_server()
            log_in()
        else:
            server = stack.enter_context(running_server(temporary=True, verbose=verbose))
            stack.enter_context(
                temporary_settings(
                    {
                        PREFECT_API_URL: server.api_url,
                        PREFECT_API_AUTH_STRING: server.password,
                        # The server is of our own version, and would build every route before it said so.
                        PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED: False,
                    }
                )
            )
            stack.callback(APILogWorker.drain_all)
            stack.callback(EventsWorker.drain_all)
        yield


@contextmanager
def running_server(
    host: str = LOOPBACK, port: int = 0, *, temporary: bool, verbose: bool = False
) -> Iterator[RunningServer]:
    """A temporary server has no UI and no scheduler, and always a generated password. Port 0 is any free one."""
    settings = get_current_settings()
    password = "" if temporary else _chosen_password(host)
    prefect_home = private_folder(settings.home, _HOME_ADVICE)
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


@dataclass(frozen=True)
class SavedLogin:
    """Where a generated password is kept, so that its owner's commands and browser need not ask for it."""

    password: str = field(repr=False)
    password_file: Path
    page: Path
    """Logs a browser in. A link that held the password would show in the process list once it was clicked."""


@contextmanager
def saved_login(origin: str, password: str) -> Iterator[SavedLogin]:
    folder = private_folder(_folder_of(origin), _HOME_ADVICE)
    saved = SavedLogin(password, folder / _PASSWORD_FILE, folder / "login.html")
    link = html.escape(f"{origin}{LOGIN_PATH}#{base64.b64encode(password.encode()).decode()}")
    try:
        write_atomically(saved.password_file, password.encode())
        write_atomically(saved.page, f'<!doctype html><meta http-equiv="refresh" content="0;url={link}">'.encode())
        yield saved
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def use_saved_login() -> None:
    """Add the password to the current settings, if they have none and name a server that this user serves."""
    api = get_current_settings().api
    if not api.url or api.auth_string is not None:
        return
    # Under the name localhost, the password could reach another user who listens on the same port of ::1.
    url = api.url.replace("//localhost:", f"//{LOOPBACK}:", 1)
    with suppress(OSError, ValueError):
        api.auth_string, api.url = SecretStr((_folder_of(url) / _PASSWORD_FILE).read_text(encoding="ascii")), url


def _folder_of(url: str) -> Path:
    address = urlsplit(url)
    name = f"{address.hostname}-{address.port}".replace(":", "_")
    return get_current_settings().home.absolute() / "leakgauge-logins" / name


def check_server() -> None:
    with get_client(sync_client=True) as client:
        if client.api_healthcheck() is not None:
            address = urlsplit(str(client.api_url)).netloc.rpartition("@")[2]
            raise SettingsError(f"The Prefect server at {address} does not answer: start it, or unset PREFECT_API_URL.")


def log_in() -> None:
    """The check of a server's health needs no password, so it does not show whether ours is right."""
    use_saved_login()
    with get_client(sync_client=True) as client:
        try:
            client.hello()
        except PrefectHTTPStatusError as error:
            if error.response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                raise SettingsError(
                    "The Prefect server refuses this client: set PREFECT_API_AUTH_STRING to its password, "
                    "or PREFECT_API_KEY for Cloud."
                ) from None


@contextmanager
def quiet_console() -> Iterator[None]:
    """Prefect's logs still reach its server, for the UI."""
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    handlers = {
        handler: handler.level
        for logger in loggers
        for handler in getattr(logger, "handlers", ())
        if isinstance(handler, PrefectConsoleHandler)
    }
    for handler in handlers:
        handler.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for handler, level in handlers.items():
            handler.setLevel(level)
