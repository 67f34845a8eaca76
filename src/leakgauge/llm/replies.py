"""From the bytes of a chat completion to a validated answer, or a failure."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from leakgauge.llm.errors import SEARCHED_CHARACTERS, BusyError, HttpError, RequestError, TooLongError
from leakgauge.llm.question import A, Question

_THINKING = re.compile(r"\A.*?</think(?:ing)?>", re.DOTALL)
_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Reply:
    choices: object = field(repr=False)
    prompt_tokens: int | None
    reply_tokens: int | None
    cached_tokens: int
    """Of the prompt. Servers differ in whether `prompt_tokens` includes them."""
    error: HttpError | None = field(default=None, repr=False)
    """One that came under HTTP 200."""

    @classmethod
    def parse(cls, body: bytes) -> "Reply":
        try:
            envelope = json.loads(body)
        except RecursionError:
            raise RequestError("the reply is nested too deeply") from None
        except ValueError:
            raise BusyError("the server's reply is not JSON") from None
        usage = _member(envelope, "usage")
        cached = _count(_member(usage, "prompt_tokens_details"), "cached_tokens")
        return cls(
            _member(envelope, "choices"),
            _count(usage, "prompt_tokens"),
            _count(usage, "completion_tokens"),
            cached or _count(usage, "cache_read_input_tokens") or 0,
            _error_in(envelope, body),
        )

    def answer_to(self, question: Question[A]) -> A:
        text = self._text()
        try:
            answer = question.answer.model_validate(_read_json(text))
        except ValidationError:
            raise RequestError("the answer does not have the fields that were asked for") from None
        if question.check:
            question.check(answer)
        return answer

    def _text(self) -> str:
        if not (isinstance(self.choices, list) and self.choices):
            raise BusyError("the reply has no choices")
        message, finish = _member(self.choices[0], "message"), _member(self.choices[0], "finish_reason")
        if _member(message, "refusal") or finish == "refusal":
            raise RequestError("the model refused")
        if finish in ("length", "max_tokens", "model_length"):
            raise TooLongError("the answer was cut off at the token limit")
        if finish in ("error", "abort"):
            raise BusyError("the server broke off the answer")
        for name in ("content", "reasoning_content", "reasoning"):
            text = _member(message, name)
            if isinstance(text, list):
                text = "".join(part for one in text if isinstance(part := _member(one, "text"), str))
            if isinstance(text, str) and text.strip():
                return text
        raise RequestError("the answer is empty")


def _error_in(envelope: object, body: bytes) -> HttpError | None:
    choices, error = _member(envelope, "choices"), _member(envelope, "error")
    if isinstance(choices, list) and choices:
        is_filtered = _member(choices[0], "finish_reason") == "content_filter"
        return HttpError(200, "content_filter", 0) if is_filtered else None
    if not error:
        return None
    code = re.fullmatch(r"[45][0-9][0-9]", str(_member(error, "code")))
    found = HttpError(int(code[0]) if code else 200, body[:SEARCHED_CHARACTERS].decode(errors="replace").lower(), 0)
    return found if code or found.is_out_of_credit or found.is_filtered else None


def _read_json(text: str) -> object:
    text = text.strip()
    if not text.startswith(("{", "```")):  # in bare JSON, a closing think tag can only be part of a value
        text = _THINKING.sub("", text).strip()
    if fenced := _FENCE.fullmatch(text):
        text = fenced[1].strip()
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, strict=False)
    except RecursionError:
        raise RequestError("the answer is nested too deeply") from None
    except ValueError:
        if text.startswith(("{", "<think", "```")) and text.count("{") > text.count("}"):
            raise TooLongError("the answer's JSON is cut off") from None
        raise RequestError("the answer is not JSON") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise RequestError("the answer repeats a key")  # the last would silently win
    return members


def _member(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, dict) else None


def _count(usage: object, name: str) -> int | None:
    value = _member(usage, name)
    return value if isinstance(value, int) and 0 <= value < 10**9 else None
