"""Serve deployments: a server to hold them, and a runner that starts a process for each of their runs."""

import asyncio
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urlsplit
from uuid import UUID

from prefect import get_client
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound, PrefectHTTPStatusError
from prefect.runner import Runner
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, get_current_settings, temporary_settings

from leakgauge.errors import SettingsError, StepError
from leakgauge.flows.middleware import is_loopback
from leakgauge.flows.server import LOOPBACK, running_server
from leakgauge.flows.session import check_server, quiet_console

_PORT = 4200
_RUNNER_DEFAULTS = {"process_limit": 2, "poll_frequency": 2}  # so a long nightly run leaves room for one from the UI
_STOPPED = "not-served"
"""The tag that tells our own pause from the user's."""


@dataclass(frozen=True)
class Server:
    ui_url: str
    joined: bool


@contextmanager
def serving_session(host: str | None, port: int | None, *, verbose: bool) -> Iterator[Server]:
    host, port = host or LOOPBACK, _PORT if port is None else port
    settings = get_current_settings()
    with ExitStack() as stack:
        if not verbose:
            stack.enter_context(quiet_console())
        if _can_join(settings.api.url, port):
            yield Server(_without_password(settings.ui_url or str(settings.api.url)), joined=True)
        else:
            api_url = stack.enter_context(running_server(host, port, temporary=False, verbose=verbose))
            login = settings.server.api.auth_string
            stack.enter_context(temporary_settings({PREFECT_API_URL: api_url, PREFECT_API_AUTH_STRING: login}))
            yield Server(api_url.removesuffix("/api"), joined=False)


def _can_join(api_url: str | None, port: int) -> bool:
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
    deployments: Sequence[RunnerDeployment], announce: Callable[[list[str]], None], *, verbose: bool
) -> None:
    """`announce` is told each deployment's schedule, in words. A signal cancels the runs in progress."""
    os.environ["PYTHONSAFEPATH"] = "1"  # or a run would import modules from its working directory
    if not verbose:
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"  # for the runs' processes
    configured = get_current_settings().runner
    chosen = _RUNNER_DEFAULTS | configured.model_dump(include=set(_RUNNER_DEFAULTS), exclude_unset=True)
    runner = Runner(limit=chosen["process_limit"], query_seconds=chosen["poll_frequency"], pause_on_shutdown=False)
    with registered(runner, deployments) as served:
        signal.signal(signal.SIGINT, runner.handle_sigterm)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
            signal.signal(signal.SIGHUP, runner.handle_sigterm)
        announce([_in_words(deployment) for deployment in served])
        asyncio.run(runner.start())


@contextmanager
def registered(runner: Runner, deployments: Sequence[RunnerDeployment]) -> Iterator[list[DeploymentResponse]]:
    """Schedules are paused afterwards, or runs that nobody starts would pile up."""
    ids: list[UUID] = []
    try:
        for deployment in deployments:
            deployment.paused = _paused_by_user(deployment.full_name)
            ids.append(asyncio.run(runner.aadd_deployment(deployment)))
        yield _read(ids)
    finally:
        _pause(ids)


def _paused_by_user(name: str) -> bool:
    with get_client(sync_client=True) as client:
        try:
            earlier = client.read_deployment_by_name(name)
        except ObjectNotFound:
            return False
        except PrefectHTTPStatusError as error:
            if error.response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                raise SettingsError(
                    "The Prefect server refuses this client: set PREFECT_API_AUTH_STRING, or PREFECT_API_KEY for Cloud."
                ) from None
            raise
    return earlier.paused and _STOPPED not in earlier.tags


def _read(ids: Sequence[UUID]) -> list[DeploymentResponse]:
    deployments = []
    with get_client(sync_client=True) as client:
        for deployment_id in ids:
            with suppress(ObjectNotFound):  # deleted in the UI
                deployments.append(client.read_deployment(deployment_id))
    return deployments


def _pause(ids: Sequence[UUID]) -> None:
    with get_client(sync_client=True) as client:
        if client.api_healthcheck() is not None:
            raise StepError("The Prefect server stopped answering.")
        for deployment in _read(ids):
            if deployment.schedules and not deployment.paused:
                update = DeploymentUpdate(paused=True, tags=[*deployment.tags, _STOPPED])
                client.update_deployment(deployment.id, update)


def _in_words(deployment: DeploymentResponse) -> str:
    crons = [one.schedule for one in deployment.schedules if isinstance(one.schedule, CronSchedule)]
    if not crons:
        return "on demand"
    paused = deployment.paused or not any(one.active for one in deployment.schedules)
    return f"at {crons[0].cron} ({crons[0].timezone}){', but paused: resume it in the UI' if paused else ''}"
