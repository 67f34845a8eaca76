"""One model's server for the length of a run: what it accepts, when it may be asked, and whether it rejects us."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol, cast

import httpx2
import openai

from leakgauge.errors import SettingsError
from leakgauge.llm.errors import LONGEST_PAUSE, SEARCHED_CHARACTERS, BusyError, HttpError, RequestError, TooLongError
from leakgauge.llm.negotiation import Format, Formats, ParameterChoice, Parameters
from leakgauge.llm.question import Messages
from leakgauge.llm.replies import Reply
from leakgauge.llm.settings import ModelSettings
from leakgauge.llm.transport import TIMED_OUT, Slots, connection_failure, open_client, retry_after
from leakgauge.llm.truncation import TruncationCheck
from leakgauge.storage.cache import Cache
from leakgauge.storage.hashing import digest

_PROBE: Messages = [{"role": "user", "content": "Reply with OK."}]
_PROBE_REPLY_TOKENS = 16
_TIMEOUTS_BEFORE_A_PROBE = 8
_OUTAGE_SECONDS = 300


class Count(Protocol):
    """Adds to one of the counts of a role's usage."""

    def __call__(self, *path: str, amount: int = 1) -> None: ...


@dataclass(frozen=True)
class _Form:
    """The parts of a request that we change to suit the server."""

    parameters: ParameterChoice
    response_format: Format
    format_error: HttpError | None = None
    """Why the format before this one was given up."""


class Endpoint:
    """Safe to share between threads."""

    def __init__(self, alias: str, model: ModelSettings, api_key: str, cache: Cache, stop: threading.Event) -> None:
        self._alias = alias
        self._model = model
        self._client = open_client(model, api_key)
        self._slots = Slots(cache.subfolder("slots") / digest([model.endpoint, model.model])[:16], model.concurrency)
        self._stop = stop
        self._formats = Formats()
        self._parameters = Parameters(alias, model)
        self._truncation = TruncationCheck()
        self._probing = threading.Lock()
        self._has_answered = False
        self._timeouts_in_a_row = 0
        self._resume_at = 0.0
        self._outage: tuple[float, str] = (0, "")
        """Until when requests fail without being sent, and why."""
        self._stop_reason: str | None = None

    def complete(self, messages: Messages, schema: Mapping[str, Any], count: Count) -> Reply:
        """A reply to the whole prompt. Raises SettingsError for a fault that every record would meet."""
        with self._slots.hold():
            try:
                reply = self._request(messages, schema, count)
            except BusyError as error:
                self._timeouts_in_a_row += str(error) == TIMED_OUT
                if self._timeouts_in_a_row >= _TIMEOUTS_BEFORE_A_PROBE:
                    self._check_for_outage(count)
                raise
            if self._truncation.was_cut(messages, reply, lambda filler: self._count_prompt_tokens(filler, count)):
                raise TooLongError("the server cut the prompt short; set context_size to the server's own")
            return reply

    def close(self) -> None:
        self._client.close()

    def _request(self, messages: Messages, schema: Mapping[str, Any], count: Count) -> Reply:
        reply, form = self._negotiate(messages, schema, _Form(self._parameters.accepted, self._formats.first), count)
        self._timeouts_in_a_row = 0
        if isinstance(reply, Reply):
            self._parameters.accept(form.parameters)
            self._formats.accept(form.response_format, after=form.format_error)
            self._has_answered = True
            return reply
        if self._may_hit_every_record(reply, form.parameters):
            self._stop_if_refused([*messages[:-1], *_PROBE], schema, form, count)
        elif reply.outlasts_retries:
            self._check_for_outage(count)
        raise reply.failure()

    def _negotiate(
        self, messages: Messages, schema: Mapping[str, Any], form: _Form, count: Count
    ) -> tuple[Reply | HttpError, _Form]:
        """Send the request again without each parameter or format that is refused. Gives the last reply and form."""
        tried = {form.parameters}
        while True:
            fields = self._parameters.fields(form.parameters, self._model.reply_tokens)
            reply = self._send(messages, fields | form.response_format.fields(schema), count)
            if isinstance(reply, Reply):
                return reply, form
            blames_a_parameter = self._parameters.refused(form.parameters, reply) and not reply.names_format
            if (adapted := self._parameters.adapt(form.parameters, reply)) not in tried:
                tried.add(adapted)
                form = replace(form, parameters=adapted)
            elif not blames_a_parameter and (fallback := self._formats.fallback(form.response_format, reply)):
                form = _Form(form.parameters, fallback, reply)
            else:
                return reply, form

    def _may_hit_every_record(self, error: HttpError, choice: ParameterChoice) -> bool:
        if error.is_too_long:  # the limit on the reply can overflow a context by itself
            return error.names_reply_limit and not self._has_answered
        return self._is_lasting(error, choice)

    def _is_lasting(self, error: HttpError, choice: ParameterChoice) -> bool:
        """Gateways refuse a field with a 500, which no retry mends."""
        return error.is_permanent or self._parameters.refused(choice, error) in self._model.extra_body

    def _stop_if_refused(self, without_record: Messages, schema: Mapping[str, Any], form: _Form, count: Count) -> None:
        """Repeat a failed request without its record. If that fails too, the fault was not the record's."""
        with self._probing:
            try:
                reply, form = self._negotiate(without_record, schema, form, count)
            except RequestError:
                return
            if isinstance(reply, HttpError) and self._is_lasting(reply, form.parameters):
                self._stop_reason = (
                    f"The model {self._alias!r} fails every request (HTTP {reply.status}): "
                    f"the server at {self._model.endpoint} {self._explain(reply, form.parameters)}."
                )
                raise SettingsError(self._stop_reason)

    def _explain(self, error: HttpError, choice: ParameterChoice) -> str:
        """In our own words. A field's name is taken from the request, never from the error."""
        if error.account_problem:
            return error.account_problem
        if error.is_filtered:
            return "has a content filter that refuses even a request without a record; check it, and data_summary"
        if error.status < 400:
            return "redirects, and text goes to the named endpoint only; name the final address"
        if error.is_too_long:
            return "has no room for the instructions and the reply; check max_tokens and context_size"
        name = self._parameters.refused(choice, error)
        if name in self._model.extra_body:
            return f"refuses {name} in extra_body; remove or correct it"
        if name:
            return f"refuses {name}; check the setting max_tokens"
        return "rejects even one without a record; check the model's settings, extra_body above all, and the account"

    def _check_for_outage(self, count: Count) -> None:
        """If even a tiny request fails, records fail for a while without being sent."""
        self._timeouts_in_a_row = 0
        try:
            reply = self._send_for_short_reply(_PROBE, count)
        except BusyError:
            self._outage = (time.monotonic() + _OUTAGE_SECONDS, "the server has stopped answering")
            return
        if isinstance(reply, HttpError) and reply.outlasts_retries:
            self._outage = (time.monotonic() + (reply.retry_after or _OUTAGE_SECONDS), str(reply.failure()))

    def _count_prompt_tokens(self, messages: Messages, count: Count) -> int | None:
        """None if the server will not say. Raises BusyError for a fault that may pass."""
        try:
            reply = self._send_for_short_reply(messages, count)
        except BusyError as error:
            if str(error) == TIMED_OUT:
                return None
            raise
        if isinstance(reply, Reply):
            return reply.prompt_tokens
        if reply.is_too_long and not reply.exceeds_rate_limit:  # which says nothing about the context
            raise reply.failure()
        if reply.is_permanent:
            return None
        raise BusyError(str(reply.failure()))

    def _send_for_short_reply(self, messages: Messages, count: Count) -> Reply | HttpError:
        return self._send(messages, self._parameters.fields(self._parameters.accepted, _PROBE_REPLY_TOKENS), count)

    def _send(self, messages: Messages, fields: Mapping[str, Any], count: Count) -> Reply | HttpError:
        self._wait_for_turn()
        count("requests")
        model = self._model
        try:
            create = self._client.chat.completions.with_raw_response.create
            response = create(model=model.model, messages=cast(Any, messages), extra_body=model.extra_body, **fields)
            reply = _read(response.content, count)
            return reply.error or reply
        except openai.APIStatusError as error:
            body = error.response.text[:SEARCHED_CHARACTERS].lower()
            refusal = HttpError(error.status_code, body, retry_after(error.response.headers))
            if refusal.retry_after <= LONGEST_PAUSE and not refusal.is_too_long:
                self._resume_at = max(self._resume_at, time.monotonic() + refusal.retry_after)
            return refusal
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            failure = connection_failure(error)
        raise failure

    def _wait_for_turn(self) -> None:
        while (pause := self._resume_at - time.monotonic()) > 0 and not self._stop.wait(pause):
            pass
        if self._stop_reason:
            raise SettingsError(self._stop_reason)
        until, reason = self._outage
        if time.monotonic() < until:
            raise RequestError(reason)
        if self._stop.is_set():
            raise RequestError("the run was stopped")


def _read(body: bytes, count: Count) -> Reply:
    reply = Reply.parse(body)
    if reply.prompt_tokens is not None and reply.reply_tokens is not None:
        count("prompt_tokens", amount=reply.prompt_tokens)
        count("completion_tokens", amount=reply.reply_tokens)
    elif not reply.error:
        count("replies_without_usage")
    return reply
