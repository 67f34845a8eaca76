"""What the routes share: the pipeline, behind a queue of limited length."""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from leakgauge.model.labels import LABELS, canonical
from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.live import LivePipeline
from leakgauge.service.batching import Batcher
from leakgauge.service.counters import Counters
from leakgauge.service.options import ServiceOptions
from leakgauge.service.refusals import Overloaded
from leakgauge.service.sampling import Sampler
from leakgauge.service.state import StateCipher
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.key import load_key

R = TypeVar("R")
_THREADS = max(os.cpu_count() or 1, 2)
_LONG_CHARACTERS = 10_000


class Service:
    def __init__(self, pipeline: LivePipeline, options: ServiceOptions) -> None:
        self.pipeline, self.options = pipeline, options
        self.labels = _labels_looked_for(pipeline.context.settings)
        self.counters = Counters()
        self.states = StateCipher(pipeline.context.key or load_key())
        self._queued = 0
        self.counters.queued.set_function(lambda: self._queued)
        # Long texts have their own threads, so that a prompt never waits for a book to be read.
        self._long, self._short = ThreadPoolExecutor(_THREADS), ThreadPoolExecutor(_THREADS)
        self._others = ThreadPoolExecutor(2 * _THREADS)
        self._long_batches, self._short_batches = Batcher(pipeline, self._long), Batcher(pipeline, self._short)
        self._sampler = None
        if options.sample_to:
            self._sampler = Sampler(options.sample_to, options.sample_share, options.sample_days, self.counters)
            self._sampler.save_settings(pipeline.context.settings)

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._sampler.running() if self._sampler else nullcontext(), self._long, self._short, self._others:
            yield

    async def detect(self, texts: Sequence[str]) -> Sequence[Outcome]:
        """One outcome for each text. That of a text which failed has `failures` and no `detection`."""
        batches = self._long_batches if _are_long(texts) else self._short_batches
        with self._place_in_queue():
            outcomes = await asyncio.wrap_future(batches.submit(texts))
        self.counters.failed_texts.inc(sum(bool(outcome.failures) for outcome in outcomes))
        return outcomes

    async def run(self, function: Callable[[], R], detects_in: Sequence[str] = ()) -> R:
        """Do other work that needs the CPU, off the event loop."""
        threads = self._long if _are_long(detects_in) else self._others
        with self._place_in_queue():
            return await asyncio.wrap_future(threads.submit(function))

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


def _labels_looked_for(settings: AnonymizerConfig) -> set[str]:
    """A deny list counts even where the scope leaves its label out."""
    scope, aliases = settings.scope, settings.label_aliases
    known = (*LABELS, *scope.named, *(canonical(name, aliases) for name in settings.patterns))
    denied = settings.deny if isinstance(settings.deny, dict) else ()
    return {*filter(scope.admits, known), *(canonical(name, aliases) for name in denied)}


def _are_long(texts: Sequence[str]) -> bool:
    return sum(map(len, texts)) > _LONG_CHARACTERS


async def _service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDependency = Annotated[Service, Depends(_service_of)]
