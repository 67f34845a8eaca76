"""Serve deployments: a server to hold them, and a runner that starts a process for each of their runs."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from prefect import get_client
from prefect.client.schemas.responses import DeploymentResponse
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.logging import get_logger
from prefect.runner import Runner
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, get_current_settings, temporary_settings

from leakgauge.errors import SettingsError, StepError, describe
from leakgauge.flows.edits import describe_deployment
from leakgauge.flows.registration import find_copies, pause, register, register_copy
from leakgauge.flows.server import SavedLogin, check_server, log_in, quiet_console, running_server, saved_login
from leakgauge.flows.server_process import LOOPBACK
from leakgauge.text.hosts import is_loopback

_PORT = 4200
_RUNNER_DEFAULTS = {"process_limit": 2, "poll_frequency": 2}  # so a long nightly run leaves room for one from the UI
_SECONDS_BETWEEN_SEARCHES = 5


@dataclass(frozen=True)
class Server:
    ui_url: str
    joined: bool
    login: SavedLogin | None = None
    """Only for a password that we generated."""


@contextmanager
def serving_session(host: str | None, port: int | None, *, verbose: bool) -> Iterator[Server]:
    host, port = host or LOOPBACK, _PORT if port is None else port
    settings = get_current_settings()
    with ExitStack() as stack:
        if not verbose:
            stack.enter_context(quiet_console())
        if _should_use_configured_server(settings.api.url, port):
            log_in()
            yield Server(_without_password(settings.ui_url or str(settings.api.url)), joined=True)
        else:
            own = stack.enter_context(running_server(host, port, temporary=False, verbose=verbose))
            stack.enter_context(
                temporary_settings({PREFECT_API_URL: own.api_url, PREFECT_API_AUTH_STRING: own.password})
            )
            generated = settings.server.api.auth_string is None
            login = stack.enter_context(saved_login(own.origin, own.password)) if generated else None
            yield Server(own.origin, joined=False, login=login)


def _should_use_configured_server(api_url: str | None, port: int) -> bool:
    """A configured address that is the one at which we would start a server need not answer."""
    if not api_url:
        return False
    try:
        check_server()
    except SettingsError:
        address = urlsplit(api_url)
        if is_loopback(address.hostname or "") and address.port == port:
            return False
        raise
    return True


def _without_password(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def run_until_stopped(
    definitions: Sequence[RunnerDeployment], announce: Callable[[dict[str, list[str]]], None], *, verbose: bool
) -> None:
    """`announce` is given a few lines on each deployment, by name. A signal cancels the runs in progress."""
    os.environ["PYTHONSAFEPATH"] = "1"  # or a run would import modules from its working directory
    if not verbose:
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"  # for the runs' processes
    configured = get_current_settings().runner
    chosen = _RUNNER_DEFAULTS | configured.model_dump(include=set(_RUNNER_DEFAULTS), exclude_unset=True)
    runner = Runner(limit=chosen["process_limit"], query_seconds=chosen["poll_frequency"], pause_on_shutdown=False)
    with registered(runner, definitions) as served:
        signal.signal(signal.SIGINT, runner.handle_sigterm)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
            signal.signal(signal.SIGHUP, runner.handle_sigterm)
        with get_client(sync_client=True) as client:
            names = [f"{client.read_flow(one.flow_id).name}/{one.name}" for one in served]
        announce({name: list(describe_deployment(one)) for name, one in zip(names, served, strict=True)})
        asyncio.run(runner.start())


@contextmanager
def registered(runner: Runner, definitions: Sequence[RunnerDeployment]) -> Iterator[list[DeploymentResponse]]:
    """Copies are served too, whenever they are made. Afterwards schedules are paused, or runs would pile up."""
    ids: list[UUID] = []

    def serve(deployment_id: UUID, name: str) -> None:
        ids.append(deployment_id)
        asyncio.run(runner.aadd_deployment(_AlreadyAppliedDeployment(id=deployment_id, name=name)))

    def serve_new_copies() -> None:
        with get_client(sync_client=True) as client:
            for copy, original in find_copies(client, definitions):
                if copy.id not in ids:
                    register_copy(client, copy, original)
                    serve(copy.id, copy.name)

    try:
        with get_client(sync_client=True) as client:
            for definition in definitions:
                serve(register(client, definition), definition.name)
        serve_new_copies()
        with _polling_in_background(serve_new_copies):
            yield _read_existing_deployments(ids)
    finally:
        _pause_schedules(ids)


class _AlreadyAppliedDeployment(RunnerDeployment):
    """A runner applies each deployment that it is given, which would undo the UI's edits."""

    id: UUID

    async def aapply(self, *_: Any, **__: Any) -> UUID:
        return self.id


@contextmanager
def _polling_in_background(search: Callable[[], None]) -> Iterator[None]:
    stopped = threading.Event()

    def repeat() -> None:
        while not stopped.wait(_SECONDS_BETWEEN_SEARCHES):
            try:
                search()
            except Exception as error:  # a joined server may be away for a moment
                get_logger("runner").warning("Copied deployments were not looked for: %s", describe(error))

    thread = threading.Thread(target=copy_context().run, args=[repeat], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(_SECONDS_BETWEEN_SEARCHES)


def _read_existing_deployments(ids: Sequence[UUID]) -> list[DeploymentResponse]:
    deployments = []
    with get_client(sync_client=True) as client:
        for deployment_id in ids:
            with suppress(ObjectNotFound):  # deleted in the UI
                deployments.append(client.read_deployment(deployment_id))
    return deployments


def _pause_schedules(ids: Sequence[UUID]) -> None:
    with get_client(sync_client=True) as client:
        if client.api_healthcheck() is not None:
            raise StepError("The Prefect server stopped answering.")
        for deployment in _read_existing_deployments(ids):
            pause(client, deployment)
