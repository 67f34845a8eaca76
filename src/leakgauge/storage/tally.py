"""Counts of what a run did: requests, tokens, retries and batches."""

import threading
from collections import Counter
from collections.abc import Iterable

CounterKey = tuple[str, ...]


class Tally:
    """Safe to share between threads."""

    def __init__(self, entries: Iterable[tuple[Iterable[str], int]] = ()) -> None:
        self._lock = threading.Lock()
        self._counts: Counter[CounterKey] = Counter()
        for path, amount in entries:
            self.add(*path, amount=amount)

    def __reduce__(self) -> tuple[type["Tally"], tuple[list[tuple[CounterKey, int]]]]:
        return Tally, (self.entries(),)

    def add(self, *path: str, amount: int = 1) -> None:
        with self._lock:
            self._counts[path] += amount

    def entries(self, *prefix: str) -> list[tuple[CounterKey, int]]:
        """The counts under a prefix, with the rest of their paths."""
        with self._lock:
            counts = sorted(self._counts.items())
        return [(path[len(prefix) :], amount) for path, amount in counts if path[: len(prefix)] == prefix]

    def total(self, *prefix: str) -> int:
        return sum(amount for _, amount in self.entries(*prefix))
