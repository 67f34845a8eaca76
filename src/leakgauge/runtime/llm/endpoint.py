"""One model's server for the length of a run: what it accepts, when it may be asked, and whether it rejects us."""

import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, cast

import httpx2
import openai

from leakgauge.config.models import ModelSettings
from leakgauge.errors import SettingsError
from leakgauge.io.storage.cache import Cache
from leakgauge.io.storage.hashing import digest
from leakgauge.runtime.llm.errors import BusyError, RequestError
from leakgauge.runtime.llm.formats import Formats
from leakgauge.runtime.llm.keys import is_openai
from leakgauge.runtime.llm.limits import Slots, retry_after
from leakgauge.runtime.llm.statuses import LONGEST_PAUSE, HttpError
from leakgauge.runtime.llm.transport import TIMED_OUT, open_client

Messages = list[dict[str, str]]
_PROBE: Messages = [{"role": "user", "content": "Reply with OK."}]
_SEARCHED_CHARACTERS = 4096
_TIMEOUTS_BEFORE_A_PROBE = 8
_OUTAGE_SECONDS = 300


class Endpoint:
    """Safe to share between threads."""

    def __init__(self, alias: str, model: ModelSettings, api_key: str, cache: Cache, stop: threading.Event) -> None:
        self._alias = alias
        self._model = model
        self._client = open_client(model, api_key)
        self._slots = Slots(cache.shelf("slots") / digest([model.endpoint, model.model])[:16], model.concurrency)
        self._stop = stop
        self._resume_at = 0.0
        self._rejection: str | None = None
        self._formats = Formats()
        self._timeouts_in_a_row = 0
        self._outage: tuple[float, str] = (0, "")

    def complete(self, messages: Messages, schema: Mapping[str, Any], count: Callable[[str], None]) -> bytes:
        """The body of a reply."""
        with self._slots.hold():
            try:
                reply = self._step_down(messages, schema, count)
            except BusyError as error:
                self._timeouts_in_a_row += str(error) == TIMED_OUT
                if self._timeouts_in_a_row >= _TIMEOUTS_BEFORE_A_PROBE:
                    self._probe(count)
                raise
            self._timeouts_in_a_row = 0
            if isinstance(reply, bytes):
                return reply
            if reply.rejects or reply.lasts:
                self._probe(count)
            raise reply.failure()

    def close(self) -> None:
        self._client.close()

    def _step_down(
        self, messages: Messages, schema: Mapping[str, Any], count: Callable[[str], None]
    ) -> bytes | HttpError:
        refusal = None
        for level, response_format in self._formats.to_try(schema):
            reply = self._send(messages, response_format, self._model.reply_tokens, count)
            if isinstance(reply, bytes):
                self._formats.accept(level, after=refusal)
                break
            if reply.rejects or not self._formats.is_refused(level, reply):
                break
            refusal = reply
        return reply

    def _probe(self, count: Callable[[str], None]) -> None:
        """A request without data tells a fault of one record from one that every record would meet."""
        self._timeouts_in_a_row = 0
        try:
            reply = self._send(_PROBE, None, 16, count)
        except BusyError:
            self._outage = (time.monotonic() + _OUTAGE_SECONDS, "the server has stopped answering")
            return
        if isinstance(reply, bytes):
            return
        if reply.rejects:
            self._rejection = (
                f"The server at {self._model.endpoint} rejects {reply.rejects} (HTTP {reply.status}): "
                f"check the key, endpoint and name of the model {self._alias!r}."
            )
            raise SettingsError(self._rejection)
        if reply.lasts:
            self._outage = (time.monotonic() + (reply.retry_after or _OUTAGE_SECONDS), str(reply.failure()))

    def _send(
        self, messages: Messages, response_format: object, reply_tokens: int, count: Callable[[str], None]
    ) -> bytes | HttpError:
        self._wait_for_turn()
        count("requests")
        model = self._model
        optional = {
            "max_completion_tokens" if is_openai(model.endpoint) else "max_tokens": reply_tokens,
            "response_format": response_format,
            "temperature": model.temperature,
            "top_p": model.top_p,
            "seed": model.seed,
        }
        fields: dict[str, Any] = {name: value for name, value in optional.items() if value is not None}
        try:
            create = self._client.chat.completions.with_raw_response.create
            return create(
                model=model.model, messages=cast(Any, messages), extra_body=model.extra_body, **fields
            ).content
        except openai.APIStatusError as error:
            body = error.response.text[:_SEARCHED_CHARACTERS].lower()
            refusal = HttpError(error.status_code, body, retry_after(error.response.headers))
            if refusal.retry_after <= LONGEST_PAUSE:
                self._resume_at = max(self._resume_at, time.monotonic() + refusal.retry_after)
            return refusal
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            failure = _connection_failure(error)
        raise failure

    def _wait_for_turn(self) -> None:
        while (pause := self._resume_at - time.monotonic()) > 0 and not self._stop.wait(pause):
            pass
        if self._rejection:
            raise SettingsError(self._rejection)
        until, reason = self._outage
        if time.monotonic() < until:
            raise RequestError(reason)
        if self._stop.is_set():
            raise RequestError("the run was stopped")


def _connection_failure(error: Exception) -> RequestError:
    cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
    if isinstance(cause, RequestError):
        return cause
    if isinstance(cause, httpx2.TimeoutException):
        return BusyError(TIMED_OUT)
    if isinstance(cause, httpx2.ConnectError):
        return BusyError("the server cannot be reached")
    return BusyError("the connection was dropped")
