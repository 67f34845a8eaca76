"""One model's server for the length of a run: what it accepts, when it may be asked, and whether it rejects us."""

import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, cast

import httpx2
import openai

from leakgauge.config.models import ModelSettings
from leakgauge.errors import SettingsError
from leakgauge.llm.errors import BusyError, RequestError
from leakgauge.llm.keys import is_openai
from leakgauge.llm.limits import Slots, retry_after
from leakgauge.llm.statuses import LONGEST_PAUSE, HttpError
from leakgauge.llm.transport import TIMED_OUT, open_client
from leakgauge.storage.cache import Cache
from leakgauge.storage.hashing import digest

Messages = list[dict[str, str]]
_PROBE: Messages = [{"role": "user", "content": "Reply with OK."}]
_SEARCHED_CHARACTERS = 4096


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
        self._accepted_format: int | None = None

    def complete(self, messages: Messages, schema: Mapping[str, Any], count: Callable[[str], None]) -> bytes:
        """The body of a reply. Steps down from a JSON schema to plain JSON, and to no format at all."""
        strict = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
        formats = [strict, {"type": "json_object"}, None]
        with self._slots.hold():
            for level in range(self._accepted_format or 0, len(formats)):
                count("requests")
                reply = self._send(messages, formats[level], self._model.reply_tokens)
                if isinstance(reply, bytes):
                    known = self._accepted_format
                    self._accepted_format = level if known is None else min(known, level)
                    return reply
                if reply.rejects:
                    self._stop_if_always_rejected(count)
                    break
                # Once a format has worked, an error that does not name it is this request's own.
                if not reply.may_refuse_format or (self._accepted_format == level and not reply.names_format):
                    break
        raise cast(HttpError, reply).failure()

    def close(self) -> None:
        self._client.close()

    def _stop_if_always_rejected(self, count: Callable[[str], None]) -> None:
        """A gateway may reject one record for its content. A request without data tells that from a wrong key."""
        count("requests")
        probe = self._send(_PROBE, None, reply_tokens=16)
        if isinstance(probe, HttpError) and probe.rejects:
            self._rejection = (
                f"The server at {self._model.endpoint} rejects {probe.rejects} (HTTP {probe.status}): "
                f"check the key, endpoint and name of the model {self._alias!r}."
            )
            raise SettingsError(self._rejection)

    def _send(self, messages: Messages, response_format: object, reply_tokens: int) -> bytes | HttpError:
        self._wait_for_turn()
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
