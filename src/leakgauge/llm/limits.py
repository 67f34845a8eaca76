"""One limit on the requests in flight, over threads, runs and Dask workers."""

import math
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from pathlib import Path

from filelock import FileLock, Timeout

_POLL_SECONDS = 0.01


class Slots:
    """Each slot is a locked file, which the system frees when its holder is killed."""

    def __init__(self, stem: Path, count: int) -> None:
        self._paths = [stem.with_name(f"{stem.name}-{number}") for number in range(count)]
        self._threads = threading.Semaphore(count)  # spares this process's own threads the polling

    @contextmanager
    def hold(self) -> Iterator[None]:
        with self._threads:
            while (lock := self._take_any()) is None:
                time.sleep(_POLL_SECONDS)
            try:
                yield
            finally:
                lock.release()

    def _take_any(self) -> FileLock | None:
        for path in self._paths:
            lock = FileLock(path, blocking=False, mode=0o600)
            try:
                lock.acquire()
            except Timeout:
                continue
            return lock
        return None


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks us to wait, given as a number or as a date."""
    value = headers.get("retry-after", "")
    try:
        seconds = float(headers["retry-after-ms"]) / 1000 if "retry-after-ms" in headers else float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except (ValueError, OverflowError):
            return 0
    return 0 if math.isnan(seconds) else max(seconds, 0)
