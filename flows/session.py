"""What a command needs around a flow: a Prefect server, and a quiet terminal."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from prefect import get_client
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker, PrefectConsoleHandler
from prefect.settings import (
    PREFECT_API_URL,
    PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED,
    get_current_settings,
    temporary_settings,
)

from leakgauge.errors import SettingsError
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
        else:
            api_url = stack.enter_context(running_server(temporary=True, verbose=verbose))
            # The server is of our own version, and would build every route before it said so.
            stack.enter_context(
                temporary_settings({PREFECT_API_URL: api_url, PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED: False})
            )
            stack.callback(APILogWorker.drain_all)
            stack.callback(EventsWorker.drain_all)
        yield


def check_server() -> None:
    with get_client(sync_client=True) as client:
        if client.api_healthcheck() is not None:
            address = urlsplit(str(client.api_url)).netloc.rpartition("@")[2]
            raise SettingsError(f"The Prefect server at {address} does not answer: start it, or unset PREFECT_API_URL.")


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
