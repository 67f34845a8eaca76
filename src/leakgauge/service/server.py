"""Puts the service on a port."""

import re
import socket

import uvicorn
from fastapi import FastAPI

from leakgauge.errors import SettingsError, StepError, describe
from leakgauge.pipeline.live import LivePipeline, documents_of
from leakgauge.service.options import SECRET_VARIABLE
from leakgauge.storage.key import MIN_SECRET_LENGTH
from leakgauge.text.hosts import is_loopback

_WARM_UP = "Dear Nora Vance, I moved to 12 Elm Street, Leeds on 3 May 2021. Call +44 113 496 0000 or nv@example.org."
_IDLE_SECONDS = 130  # longer than gateways keep a connection, so that none is closed as they reuse it


def check_secret(secret: str | None, host: str) -> None:
    if secret is None:
        if not is_loopback(host):
            raise SettingsError(f"Beyond loopback the service needs a secret: set {SECRET_VARIABLE}.")
    elif len(secret) < MIN_SECRET_LENGTH or not re.fullmatch(r"[\w.~-]+", secret, re.ASCII):
        raise SettingsError(
            f"{SECRET_VARIABLE} must fit in an address: use at least {MIN_SECRET_LENGTH} letters, digits, dots, "
            "dashes or underscores, such as those of `openssl rand -hex 16`."
        )


def warm_up(pipeline: LivePipeline) -> None:
    """Load the models and word lists, which the first request would otherwise wait for."""
    (outcome,) = pipeline.anonymize(documents_of([_WARM_UP]))
    if outcome.failures:
        raise StepError(f"The service cannot mask a test sentence: {outcome.error}")


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SettingsError(f"Cannot listen on {host}, port {port}: {describe(error)}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply's body waits 40 ms for an ACK
    return listener


def create_server(app: FastAPI) -> uvicorn.Server:
    """On SIGTERM it stops listening, and finishes the requests in flight. An access log would hold what is in URLs."""
    config = uvicorn.Config(
        app, log_config=None, access_log=False, ws="none", lifespan="on", timeout_keep_alive=_IDLE_SECONDS
    )
    return uvicorn.Server(config)
