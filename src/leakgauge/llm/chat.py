"""Put questions to the model in one role, in pieces that fit. A run's batches share its endpoints."""

import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, TypeVar

from leakgauge.errors import SettingsError, attempt
from leakgauge.llm.errors import RequestError
from leakgauge.llm.question import A, Question
from leakgauge.llm.settings import SMALLEST_CONTEXT, ModelSettings
from leakgauge.llm.truncation import CHECK_VERSION
from leakgauge.storage.cache import Cache
from leakgauge.storage.hashing import digest

if TYPE_CHECKING:
    from leakgauge.llm.endpoint import Endpoint

T = TypeVar("T")
R = TypeVar("R")
_PIECES_AT_ONCE = 8
BYTES_PER_TOKEN = 2.5
"""A cautious figure: English prose has about four, but identifiers and other scripts have fewer."""
# From best to worst: a paragraph's end, a line's, a sentence's, a word's.
_BREAKS = [re.compile(rf"(?s).*{end}") for end in (r"\n\s*\n", r"\n", r"(?:[.!?]\s|[。！？])", r"\s")]
_SPACE = re.compile(r"\s")
_lock = threading.Lock()


class Chat:
    def __init__(self, model: ModelSettings, endpoint: "Endpoint", cache: Cache, count: Callable[..., None]) -> None:
        self.model = model
        self._endpoint = endpoint
        self._cache = cache
        self._count = count

    def ask(self, question: Question[A]) -> A:
        """One attempt, since the whole batch is retried. A success is cached by its request."""
        if (known := self._cache.get("replies", self._cache_key(question))) is not None:
            self._count("cached")
            return question.answer.model_validate_json(known)
        try:
            answer = self._endpoint.complete(question.messages, question.schema, self._count).answer_to(question)
        except RequestError as error:
            self._count("failures", str(error))
            raise
        self.remember(question, answer)
        return answer

    def remember(self, question: Question[A], answer: A) -> None:
        self._cache.put("replies", self._cache_key(question), answer.model_dump_json().encode())

    def for_each_record(self, records: Sequence[T], work: Callable[[T], R]) -> list[R | Exception]:
        # One thread more than the limit, so that a request is ready when a slot comes free.
        return _in_threads(partial(attempt, work), records, self.model.concurrency + 1)

    def for_each_piece(self, pieces: Sequence[T], work: Callable[[T], R]) -> list[R]:
        return _in_threads(work, pieces, min(self.model.concurrency, _PIECES_AT_ONCE))

    def room_for_data(self, instructions: str) -> int:
        """The bytes of a record that fit in the context, beside the instructions and the longest reply."""
        tokens = self.model.context_size - self.model.reply_tokens - len(instructions.encode()) // 4 - 100
        if tokens < 100:
            raise SettingsError("The prompt leaves no room for a record: raise context_size or shorten data_summary.")
        return int(tokens * BYTES_PER_TOKEN)

    def _cache_key(self, question: Question[A]) -> str:
        request = [self.model.identity, question.messages, question.schema]
        # A token takes at least a byte, so a shorter prompt was never cut, and its earlier answers stay good.
        may_be_cut = sum(len(message["content"].encode()) for message in question.messages) > SMALLEST_CONTEXT
        return digest([*request, CHECK_VERSION] if may_be_cut else request)


def _in_threads(work: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    if len(items) <= 1:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@dataclass
class _Connections:
    endpoints: dict[str, "Endpoint"] = field(default_factory=dict)
    stop: threading.Event = field(default_factory=threading.Event)


@lru_cache(maxsize=32)
def _of_run(run_id: str) -> _Connections:
    return _Connections()


def connect(run_id: str, alias: str, model: ModelSettings, api_key: str, cache: Cache) -> "Endpoint":
    from leakgauge.llm.endpoint import Endpoint

    name = alias + model.model_dump_json()
    with _lock:
        run = _of_run(run_id)
        if name not in run.endpoints:
            run.endpoints[name] = Endpoint(alias, model, api_key, cache, run.stop)
        return run.endpoints[name]


def disconnect(run_id: str) -> None:
    """Requests that still wait fail at once, so an interrupted run ends soon."""
    with _lock:
        run = _of_run(run_id)
        run.stop.set()
        for endpoint in run.endpoints.values():
            endpoint.close()


def split(text: str, size: int, overlap: int = 0) -> list[str]:
    """Pieces of at most `size` UTF-8 bytes. Any run of up to `overlap` characters stands whole in one of them.

    The overlap shrinks to a third of a piece where the pieces are small.
    """
    pieces: list[str] = []
    start = 0
    while True:
        window = text[start : start + size].encode()[:size].decode(errors="ignore")
        if start + len(window) == len(text):
            return [*pieces, window]
        half = len(window) // 2
        cut = next((found.end() for pattern in _BREAKS if (found := pattern.match(window, half))), len(window))
        pieces.append(window[:cut])
        step = cut - min(overlap, len(window) // 3)
        word = _SPACE.search(window, max(step - overlap // 4, step // 2), step)
        start += word.end() if word else step
