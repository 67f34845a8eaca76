"""Keep a few batches in flight, so that every core and every LLM slot is busy while memory stays flat."""

from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Any, TypeVar

from prefect.futures import PrefectFuture

from leakgauge.pipeline.batches import BatchRef

BatchRefOrFuture = BatchRef | PrefectFuture[BatchRef]
"""A step's result for one batch, or the promise of it."""
T = TypeVar("T")


def run_in_window(
    batches: Sequence[T], submit: Callable[[T], Sequence[BatchRefOrFuture]], window: int, on_done: Callable[[T], None]
) -> list[list[BatchRef]]:
    """Each batch's results, in order. The first task that fails ends the wait at once."""
    finished: SimpleQueue[tuple[int, PrefectFuture[Any]]] = SimpleQueue()
    submitted: dict[int, Sequence[BatchRefOrFuture]] = {}
    waiting: dict[int, int] = {}
    results: dict[int, list[BatchRef]] = {}

    def start(index: int) -> None:
        submitted[index] = submit(batches[index])
        futures = {id(part): part for part in submitted[index] if isinstance(part, PrefectFuture)}
        waiting[index] = len(futures)
        for future in futures.values():
            future.add_done_callback(lambda done: finished.put((index, done)))

    while len(results) < len(batches):
        while len(submitted) < window and (upcoming := len(results) + len(submitted)) < len(batches):
            start(upcoming)
        index, future = finished.get()
        future.wait()
        if not future.state.is_pending():  # else a task before it failed, and that one has the reason
            future.result()
        waiting[index] -= 1
        if not waiting[index]:
            results[index] = [
                part.result() if isinstance(part, PrefectFuture) else part for part in submitted.pop(index)
            ]
            on_done(batches[index])
    return [results[index] for index in range(len(batches))]
