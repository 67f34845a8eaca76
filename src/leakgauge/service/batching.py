"""Joins the requests that wait for detection, so that they share what each call of the pipeline costs."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from itertools import islice
from threading import Lock
from typing import NamedTuple

from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.live import LivePipeline, documents_of

_BATCH_CHARACTERS = 4_000  # so that a short prompt never waits for a long one of its batch


class _Waiting(NamedTuple):
    texts: Sequence[str]
    characters: int
    outcomes: Future[Sequence[Outcome]]


class Batcher:
    """No request waits for company: a thread that comes free takes those that are there."""

    def __init__(self, pipeline: LivePipeline, threads: Executor) -> None:
        self._pipeline, self._threads = pipeline, threads
        self._waiting: deque[_Waiting] = deque()
        self._taking = Lock()

    def submit(self, texts: Sequence[str]) -> Future[Sequence[Outcome]]:
        request = _Waiting(texts, sum(map(len, texts)), Future())
        self._waiting.append(request)
        self._threads.submit(self._detect_batch)
        return request.outcomes

    def _detect_batch(self) -> None:
        if not (batch := self._take_batch()):
            return
        try:
            outcomes = iter(self._pipeline.detect(documents_of(text for one in batch for text in one.texts)))
        except Exception as error:  # no text's fault: the step itself isolates those
            for request in batch:
                request.outcomes.set_exception(error)
        else:
            for request in batch:
                request.outcomes.set_result(list(islice(outcomes, len(request.texts))))

    def _take_batch(self) -> list[_Waiting]:
        batch: list[_Waiting] = []
        room = _BATCH_CHARACTERS
        with self._taking:
            while self._waiting and (not batch or self._waiting[0].characters <= room):
                request = self._waiting.popleft()
                if request.outcomes.set_running_or_notify_cancel():
                    batch.append(request)
                    room -= request.characters
        return batch
