"""An openai client that reaches the named endpoint only, with limits on its requests and its replies."""

import logging
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from pathlib import Path
from queue import SimpleQueue

import httpx2
import openai
from filelock import FileLock, Timeout

from leakgauge.llm.errors import BusyError, RequestError
from leakgauge.llm.settings import ModelSettings, is_on_this_machine, is_openai

MAX_REPLY_BYTES = 4 * 2**20
TIMED_OUT = "the request timed out"
_ALLOWED_HEADERS = {"accept", "accept-encoding", "connection", "content-length", "content-type", "host", "user-agent"}

# At DEBUG the SDK logs each request's body.
logging.getLogger("openai._base_client").setLevel(logging.INFO)
_POLL_SECONDS = 0.01


class _BoundedStream(httpx2.SyncByteStream):
    def __init__(self, stream: httpx2.SyncByteStream, seconds: float) -> None:
        self._stream = stream
        self._deadline = time.monotonic() + seconds

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise RequestError("the reply is too large")
            if time.monotonic() > self._deadline:  # the read timeout restarts with each byte that arrives
                raise BusyError(TIMED_OUT)
            yield chunk

    def close(self) -> None:
        self._stream.close()


def open_client(model: ModelSettings, api_key: str | None) -> openai.OpenAI:
    def limit_reply(response: httpx2.Response) -> None:
        if response.headers.get("content-encoding", "identity") != "identity":
            raise RequestError("the reply is compressed, although it was asked for plain")
        if isinstance(response.stream, httpx2.SyncByteStream):
            response.stream = _BoundedStream(response.stream, model.timeout)

    def drop_openai_headers(request: httpx2.Request) -> None:
        """The SDK adds what OPENAI_* variables hold, which is meant for OpenAI alone."""
        for name in set(request.headers) - _ALLOWED_HEADERS:
            if not name.startswith("x-stainless-"):  # the SDK reads these back
                del request.headers[name]
        if api_key:
            request.headers["authorization"] = f"Bearer {api_key}"

    http = httpx2.Client(
        follow_redirects=False,
        trust_env=not is_on_this_machine(model.endpoint),  # text for this machine must not leave through a proxy
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=model.concurrency),
        event_hooks={"request": [] if is_openai(model.endpoint) else [drop_openai_headers], "response": [limit_reply]},
    )
    return openai.OpenAI(
        base_url=model.endpoint,
        api_key=api_key or "no-key",  # never None: the SDK would send OPENAI_API_KEY to any host
        timeout=httpx2.Timeout(model.timeout, connect=min(model.timeout, 10)),
        max_retries=0,
        default_headers={"Accept-Encoding": "identity"},
        http_client=http,
    )


def connection_failure(error: Exception) -> RequestError:
    cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
    if isinstance(cause, RequestError):
        return cause
    if isinstance(cause, httpx2.TimeoutException):
        return BusyError(TIMED_OUT)
    if isinstance(cause, httpx2.ConnectError):
        return BusyError("the server cannot be reached")
    return BusyError("the connection was dropped")


class Slots:
    """Each slot is a locked file, which the system frees when its holder is killed."""

    def __init__(self, stem: Path, count: int) -> None:
        self._unused_in_this_process: SimpleQueue[FileLock] = SimpleQueue()
        for number in range(count):
            self._unused_in_this_process.put(
                FileLock(f"{stem}-{number}", blocking=False, mode=0o600, thread_local=False)
            )

    @contextmanager
    def hold(self) -> Iterator[None]:
        while not self._acquire(lock := self._unused_in_this_process.get()):
            time.sleep(_POLL_SECONDS)  # another process has it
            self._unused_in_this_process.put(lock)
        try:
            yield
        finally:
            lock.release()
            self._unused_in_this_process.put(lock)

    def _acquire(self, lock: FileLock) -> bool:
        try:
            lock.acquire()
        except Timeout:
            return False
        except OSError:
            self._unused_in_this_process.put(lock)
            raise
        return True


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks us to wait, given as a number or as a date."""
    value = headers.get("retry-after", "")
    try:
        seconds = float(headers["retry-after-ms"]) / 1000 if "retry-after-ms" in headers else float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except (ValueError, OverflowError):
            return 0
    return 0 if math.isnan(seconds) else max(seconds, 0)
