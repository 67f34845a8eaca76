"""One limit on the requests in flight, over threads, runs and Dask workers."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from pathlib import Path
from queue import SimpleQueue

from filelock import FileLock, Timeout

_POLL_SECONDS = 0.01


class Slots:
    """Each slot is a locked file, which the system frees when its holder is killed."""

    def __init__(self, stem: Path, count: int) -> None:
        self._unused_in_this_process: SimpleQueue[FileLock] = SimpleQueue()
        for number in range(count):
            self._unused_in_this_process.put(
                FileLock(f"{stem}-{number}", blocking=False, mode=0o600, thread_local=False)
            )

    @contextmanager
    def hold(self) -> Iterator[None]:
        while not self._acquire(lock := self._unused_in_this_process.get()):
            time.sleep(_POLL_SECONDS)  # another process has it
            self._unused_in_this_process.put(lock)
        try:
            yield
        finally:
            lock.release()
            self._unused_in_this_process.put(lock)

    def _acquire(self, lock: FileLock) -> bool:
        try:
            lock.acquire()
        except Timeout:
            return False
        except OSError:
            self._unused_in_this_process.put(lock)
            raise
        return True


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
