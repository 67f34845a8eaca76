"""Which sampling parameters and which response format a server takes."""

import logging
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from leakgauge.llm.errors import HttpError
from leakgauge.llm.settings import ModelSettings, is_openai

_SAMPLING = ("temperature", "top_p", "seed")
_OTHER_LIMIT_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ParameterChoice:
    limit_name: str
    dropped: frozenset[str] = frozenset()


class Parameters:
    """Safe to share between threads.

    An error may quote a record that speaks of a temperature. So each request adapts a choice of its own, and the run
    takes that choice over only when the server has answered with it.
    """

    def __init__(self, alias: str, model: ModelSettings) -> None:
        self._alias = alias
        self._model = model
        self._lock = threading.Lock()
        # OpenAI may keep a request for later retrieval unless told not to. Other servers may refuse the field.
        self._privacy = {"store": False} if is_openai(model.endpoint) else {}
        self.accepted = ParameterChoice("max_completion_tokens" if is_openai(model.endpoint) else "max_tokens")

    def fields(self, choice: ParameterChoice, reply_tokens: int) -> dict[str, object]:
        sampling = {name: getattr(self._model, name) for name in _SAMPLING if name not in choice.dropped}
        chosen = {name: one for name, one in sampling.items() if one is not None}
        return {choice.limit_name: reply_tokens, **chosen, **self._privacy}

    def refused(self, choice: ParameterChoice, error: HttpError) -> str | None:
        """The parameter, or the field of `extra_body`, that the error blames."""
        name = error.refused_field([*self.fields(choice, 0), *self._model.extra_body, "response_format"])
        return None if name == "response_format" else name

    def adapt(self, choice: ParameterChoice, error: HttpError) -> ParameterChoice:
        """The same choice if the error blames nothing that we may change. `extra_body` is sent as it is written."""
        name = self.refused(choice, error)
        ours = self.fields(choice, 0).keys() - self._model.extra_body.keys()
        # Under the other name, too high a limit is no better.
        if name == choice.limit_name and name in ours and error.says_unsupported:
            return replace(choice, limit_name=_OTHER_LIMIT_NAME[choice.limit_name])
        sampling = ours & set(_SAMPLING)
        dropped = name if name in sampling else error.named_field(sampling)
        return replace(choice, dropped=choice.dropped | {dropped}) if dropped else choice

    def accept(self, choice: ParameterChoice) -> None:
        with self._lock:
            for name in sorted(choice.dropped - self.accepted.dropped):
                _log.warning("The model %r refuses %s, so the server's default applies.", self._alias, name)
            self.accepted = replace(choice, dropped=choice.dropped | self.accepted.dropped)


class Format(IntEnum):
    """In the order in which they are tried."""

    SCHEMA = 0
    JSON = 1
    NONE = 2

    def fields(self, schema: Mapping[str, Any]) -> dict[str, object]:
        if self is Format.SCHEMA:
            strict = {"name": "answer", "strict": True, "schema": schema}
            return {"response_format": {"type": "json_schema", "json_schema": strict}}
        return {"response_format": {"type": "json_object"}} if self is Format.JSON else {}


class Formats:
    def __init__(self) -> None:
        self._accepted: Format | None = None
        self._stepped_down_before = False

    @property
    def first(self) -> Format:
        return self._accepted or Format.SCHEMA

    def fallback(self, tried: Format, error: HttpError) -> Format | None:
        """The next format to try. Once one has worked, only an error that names it counts against it."""
        is_refused = error.may_refuse_a_field and (self._accepted != tried or error.names_format)
        return Format(tried + 1) if is_refused and tried is not Format.NONE else None

    def accept(self, working: Format, after: HttpError | None) -> None:
        """A 500 that names no format may be chance, so it takes two to give up the schema, which small models need."""
        if after and after.status >= 500 and not after.names_format and not self._stepped_down_before:
            self._stepped_down_before = True
        else:
            self._accepted = working if self._accepted is None else min(self._accepted, working)
