"""What the routes share: the pipeline, behind a queue of limited length."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.live import LivePipeline, documents_of
from leakgauge.service.options import ServiceOptions
from leakgauge.service.refusals import Overloaded

R = TypeVar("R")


class Service:
    def __init__(self, pipeline: LivePipeline, options: ServiceOptions) -> None:
        self.pipeline, self.options = pipeline, options
        self.queued = 0

    async def detect(self, texts: Sequence[str]) -> Sequence[Outcome]:
        """One outcome for each text. That of a text which failed has `failures` and no `detection`."""
        return await self.run(lambda: self.pipeline.detect(documents_of(texts)))

    async def run(self, function: Callable[[], R]) -> R:
        """Do other work that needs the CPU, off the event loop."""
        with self._place_in_queue():
            return await asyncio.to_thread(function)

    def sample(self, text: str) -> None:
        """Offer a request's text to the sample, if one is kept."""

    @contextmanager
    def _place_in_queue(self) -> Iterator[None]:
        if self.queued >= self.options.max_queue:
            raise Overloaded(f"The queue is at its limit of {self.options.max_queue} requests. Try again shortly.")
        self.queued += 1
        try:
            yield
        finally:
            self.queued -= 1


async def _service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceDependency = Annotated[Service, Depends(_service_of)]
