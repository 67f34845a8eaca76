"""What the routes share: the pipeline, behind a queue of limited length."""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.live import LivePipeline
from leakgauge.service.batching import Batcher
from leakgauge.service.counters import Counters
from leakgauge.service.options import ServiceOptions
from leakgauge.service.refusals import Overloaded
from leakgauge.service.sampling import Sampler
from leakgauge.service.state import StateCipher
from leakgauge.storage.key import load_key

R = TypeVar("R")
_THREADS = max(os.cpu_count() or 1, 2)


class Service:
    def __init__(self, pipeline: LivePipeline, options: ServiceOptions) -> None:
        self.pipeline, self.options = pipeline, options
        self.counters = Counters()
        self.states = StateCipher(pipeline.context.key or load_key())
        self._queued = 0
        self.counters.queued.set_function(lambda: self._queued)
        # Two pools, so that quick work does not wait behind detection.
        self._detecting, self._others = ThreadPoolExecutor(_THREADS), ThreadPoolExecutor(2 * _THREADS)
        self._batcher = Batcher(pipeline, self._detecting)
        self._sampler = None
        if options.sample_to:
            self._sampler = Sampler(options.sample_to, options.sample_share, options.sample_days, self.counters)
            self._sampler.save_settings(pipeline.context.settings)

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._sampler.running() if self._sampler else nullcontext(), self._detecting, self._others:
            yield

    async def detect(self, texts: Sequence[str]) -> Sequence[Outcome]:
        """One outcome for each text. That of a text which failed has `failures` and no `detection`."""
        with self._place_in_queue():
            outcomes = await asyncio.wrap_future(self._batcher.submit(texts))
        self.counters.failed_texts.inc(sum(bool(outcome.failures) for outcome in outcomes))
        return outcomes

    async def run(self, function: Callable[[], R]) -> R:
        """Do other work that needs the CPU, off the event loop."""
        with self._place_in_queue():
            return await asyncio.wrap_future(self._others.submit(function))

    def sample(self, text: str) -> None:
        """Offer a request's text to the sample, if one is kept."""
        if self._sampler:
            self._sampler.offer(text)

    @contextmanager
    def _place_in_queue(self) -> Iterator[None]:
        if self._queued >= self.options.max_queue:
            raise Overloaded(f"The queue is at its limit of {self.options.max_queue} requests. Try again shortly.")
        self._queued += 1
        try:
            yield
        finally:
            self._queued -= 1


async def _service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDependency = Annotated[Service, Depends(_service_of)]
