"""What a command needs around a flow: a Prefect server, and a quiet terminal."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http import HTTPStatus
from urllib.parse import urlsplit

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

from leakgauge.errors import SettingsError
from leakgauge.flows.login import use_saved_login
from leakgauge.flows.server import running_server
from leakgauge.flows.server_process import discard_preloaded_server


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
