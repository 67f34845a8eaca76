"""Which sampling parameters a server takes, and its name for the limit on a reply's length."""

import logging
import threading
from dataclasses import dataclass, replace

from leakgauge.llm.keys import is_openai
from leakgauge.llm.settings import ModelSettings
from leakgauge.llm.statuses import HttpError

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
