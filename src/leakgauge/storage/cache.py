"""The cache. It holds personal data, so it is owner-only, and it expires."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from leakgauge.storage.files import home, private_folder, write_atomically, writing_to

Subfolder = Literal["batches", "pages", "replies", "tasks", "journal", "slots"]
_DELETED_SUBFOLDERS = ("batches", "pages", "replies", "tasks", "journal")  # a slot is empty, and may be locked
_HEADER = b"leakgauge-cache-1 "
_SECONDS_PER_DAY = 86_400


@dataclass(frozen=True)
class Cache:
    folder: Path
    advice: str | None = None
    """What to do if the folder cannot be written, where LEAKGAUGE_HOME does not move it."""

    @classmethod
    def at(cls, folder: Path | None = None) -> Self:
        # The subfolder keeps `clear` and `expire` away from whatever else the user's folder holds.
        if folder:
            return cls(folder / "leakgauge-cache", "Set cache_dir to a folder that you can write.")
        return cls(home() / "cache")

    def subfolder(self, name: Subfolder) -> Path:
        return private_folder(self.folder / name, self.advice)

    def put(self, subfolder: Subfolder, name: str, content: bytes) -> None:
        with writing_to(self.folder / subfolder, self.advice):
            write_atomically(self.subfolder(subfolder) / name, _checksum_line(name, content) + b"\n" + content)

    def get(self, subfolder: Subfolder, name: str) -> bytes | None:
        """None for an entry that is missing or damaged. Reading one renews it."""
        path = self.folder / subfolder / name
        try:
            checksum, _, content = path.read_bytes().partition(b"\n")
            os.utime(path)
        except OSError:
            return None
        return content if checksum == _checksum_line(name, content) else None

    def expire(self, days: float) -> None:
        oldest = time.time() - days * _SECONDS_PER_DAY
        self._delete(path for path, status in self._entries() if status.st_mtime < oldest)

    def clear(self) -> int:
        """Delete every entry, and say how many there were."""
        return self._delete(path for path, _ in self._entries())

    def _entries(self) -> Iterator[tuple[Path, os.stat_result]]:
        for subfolder in _DELETED_SUBFOLDERS:
            for path in (self.folder / subfolder).glob("*"):
                with suppress(FileNotFoundError):  # another run deleted it first
                    yield path, path.stat()

    def _delete(self, paths: Iterator[Path]) -> int:
        deleted = 0
        for path in paths:
            with writing_to(path.parent, self.advice):
                path.unlink(missing_ok=True)
            deleted += 1
        return deleted


def _checksum_line(name: str, content: bytes) -> bytes:
    return _HEADER + hashlib.sha256(name.encode() + content).hexdigest().encode()
