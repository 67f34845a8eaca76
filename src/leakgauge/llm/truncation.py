"""Whether a server cut a prompt short and answered all the same, as Ollama does.

The only sign is the number of prompt tokens that it reports. Tokenizers differ too much for a low number to prove a
cut, so the server is then sent filler of a known length, which shows whether it cuts and to how many tokens.
"""

import re
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle, islice

from leakgauge.llm.errors import BusyError, TooLongError
from leakgauge.llm.question import Messages
from leakgauge.llm.replies import Reply

CountTokens = Callable[[Messages], int | None]
"""Sends a prompt, and gives the tokens that the server reports for it.

Raises TooLongError if it is refused as such, and BusyError for a fault that may pass.
"""

CHECK_VERSION = 2
"""Part of an answer's cache key. Raise it when the check catches more, so that answers it missed are not served."""
# Half the smallest context. A lower count comes from a prompt cache or a gateway, and says nothing about cutting.
_SMALLEST_CUT = 500
# A cut lands this near to a context's size or its half: servers keep a few leading tokens, or leave room for one.
_TOLERANCE = 6
_ATTEMPTS = 2
_SECONDS_BETWEEN_FAILED_MEASUREMENTS = 300
# The most tokens that a tokenizer is likely to make of UTF-8: one of a few letters, and one of any other byte.
_TOKEN = re.compile(rb" ?[A-Z]?[a-z]{1,4}| ?[^ ]| +")
# Common enough to be one token each, and no tokenizer makes less than one token of a word.
_FILLER_WORDS = ("different", "important", "question", "together", "following", "possible", "building")


class TruncationCheck:
    """What one server does to long prompts. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reads_whole: float = 0
        """The longest prompt, in tokens, that is known not to be cut."""
        self._cuts_to: int | None = None
        self._unmeasurable_until: float = 0

    def was_cut(self, messages: Messages, reply: Reply, count_tokens: CountTokens) -> bool:
        if reply.prompt_tokens is None:
            return False
        prompt = " ".join(message["content"] for message in messages)
        encoded = prompt.encode()
        estimate = len(_TOKEN.findall(encoded))
        # Some servers count cached tokens within the prompt's, and some beside them.
        counts = (reply.prompt_tokens, reply.prompt_tokens + reply.cached_tokens)
        if self._cuts_to in counts:
            return True
        low = [count for count in counts if _is_suspiciously_low(count, estimate, len(encoded))]
        if not low:
            return False
        # A server may keep as little as half of its context.
        needed = max(estimate, 2 * max(low) + _TOLERANCE)
        with self._lock:
            if self._reads_whole < needed and self._cuts_to is None and time.monotonic() >= self._unmeasurable_until:
                self._measure(needed * 5 // 4, count_tokens)  # with some to spare, so that it is seldom repeated
            if self._reads_whole >= needed:
                return False
            cuts_to = self._cuts_to
        if max(counts) < sum(any(map(str.isalnum, word)) for word in prompt.split()):
            return True
        return any(_is_round(count) if cuts_to is None else abs(count - cuts_to) <= _TOLERANCE for count in low)

    def _measure(self, tokens: int, count_tokens: CountTokens) -> None:
        """Filler is longer than any record, so a server may fail on it alone. That must not cost a good answer."""
        for _ in range(_ATTEMPTS):
            with suppress(BusyError):
                self._send_filler(tokens, count_tokens)
                return
        self._unmeasurable_until = time.monotonic() + _SECONDS_BETWEEN_FAILED_MEASUREMENTS

    def _send_filler(self, tokens: int, count_tokens: CountTokens) -> None:
        filler = " ".join(islice(cycle(_FILLER_WORDS), tokens))
        # The random start keeps the server from finding the prompt in its cache, and counting only the rest.
        instructions = f"{secrets.token_hex(4)} This is a test of length. Reply with OK."
        try:
            counted = count_tokens([{"role": "system", "content": instructions}, {"role": "user", "content": filler}])
        except TooLongError:
            self._reads_whole = float("inf")  # a server that refuses long prompts does not cut them
            return
        if counted is None or counted < _SMALLEST_CUT:
            self._unmeasurable_until = float("inf")
        elif counted >= tokens:
            self._reads_whole = tokens
        else:
            self._cuts_to = counted


def _is_suspiciously_low(count: int, estimate: int, size_in_bytes: int) -> bool:
    if count < _SMALLEST_CUT:
        return False
    return count < 0.55 * estimate or (_is_round(count) and count < max(estimate, size_in_bytes // 2))


def _is_round(count: int) -> bool:
    """Whether it is about a usual size of a context, or half of one."""
    return count >= 1000 - _TOLERANCE and any((count + _TOLERANCE) % step <= 2 * _TOLERANCE for step in (500, 512))
