"""Finds the input's files, and reads each as bytes or as text, whatever its compression and encoding."""

import glob
import gzip
import hashlib
import io
import os
import re
import weakref
import zlib
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from leakgauge.errors import InputChangedError, InputError, NoRecordsError, describe
from leakgauge.formats import encodings
from leakgauge.formats.skipped import Skip
from leakgauge.model import limits
from leakgauge.storage.run_folder import RUN_MARKER

_CHUNK = 2**20
_MOST_KEPT_OPEN = 32
"""Of a folder's files. The others are opened for each pass, as a process may have few open at a time."""
_encodings_of_large_files: dict[object, str] = {}
"""Telling one may take a whole pass, and a command opens its input once to check it and again to run."""


class _KeptFile(io.FileIO):
    """Hashes its bytes as they are first read in order, so that the digest takes no pass of its own."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._hash, self._hashed = hashlib.sha256(), 0

    def read_at(self, position: int, buffer: Any) -> int:
        self.seek(position)
        size = self.readinto(buffer) or 0
        if position <= self._hashed < position + size:
            self._hash.update(memoryview(buffer)[self._hashed - position : size])
            self._hashed = position + size
        return size

    def digest(self) -> str:
        buffer = bytearray(_CHUNK)
        while self.read_at(self._hashed, buffer):
            pass
        return self._hash.hexdigest()


class _Reader(io.RawIOBase):
    """Reads an open file from a position of its own, so that passes over it do not disturb each other."""

    def __init__(self, file: _KeptFile) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._file.seek(self._position)
        self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        size = self._file.read_at(self._position, buffer)
        self._position += size
        return size


class _Stamp(NamedTuple):
    inode: int
    size: int
    modified: int
    changed: int


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str
    """What messages call it. A file found in a folder goes by its number, since its name may be a person's."""
    given_encoding: str | None = None
    root: Path | None = None
    """The folder that it was found in."""
    number: int = 1
    keep_open: bool = False
    """One descriptor serves every pass over the file, until `close`."""
    _stamp_when_found: _Stamp | None = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_stamp_when_found", self._stamp())

    @property
    def relative_path(self) -> Path:
        """Without a closing .gz."""
        path = self.path.relative_to(self.root or self.path.parent)
        return path.with_suffix("") if path.suffix.lower() == ".gz" else path

    @property
    def suffix(self) -> str:
        return self.relative_path.suffix.lower()

    @cached_property
    def compressed(self) -> bool:
        with self._open_as_stored() as stream:
            return stream.read(2) == b"\x1f\x8b"

    @property
    def has_changed(self) -> bool:
        """Since it was found. Comparing contents would miss an export that was halfway, and wrote the same bytes."""
        return self._stamp() != self._stamp_when_found

    @cached_property
    def encoding(self) -> str:
        if not self._stamp_when_found or self._stamp_when_found.size <= _CHUNK:
            return self._find_encoding()
        key = (self.path, self._stamp_when_found, self.given_encoding)
        if key not in _encodings_of_large_files:
            _encodings_of_large_files[key] = self._find_encoding()
        return _encodings_of_large_files[key]

    def _find_encoding(self) -> str:
        if self.compressed:
            for _ in self._chunks():  # refuses a bomb or a cut-off download before any work is done
                pass
        if encoding := encodings.find_encoding(self._sample(), self.given_encoding):
            return encoding
        raise InputError(
            f"{self.name} is not text in UTF-8, in Windows-1252 or with a byte-order mark; "
            "name its encoding with --encoding, as in cp1251 or utf-16-le."
        )

    def encoding_warnings(self) -> list[str]:
        with suppress(InputError, InputChangedError):  # reading the file says what is wrong with it
            return [] if self.given_encoding else encodings.warnings([self.encoding])
        return []

    def digest(self) -> str:
        with self._open_as_stored() as stream:
            return self._kept.digest() if self.keep_open else hashlib.file_digest(stream, "sha256").hexdigest()

    def close(self) -> None:
        if kept := vars(self).pop("_kept", None):
            kept.close()

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        try:
            with self._open_as_stored() as stored, gzip.open(stored) if self.compressed else stored as stream:
                yield cast("IO[bytes]", stream)
        except Exception:
            self._check_unchanged()  # the change is then the likely cause
            raise
        self._check_unchanged()

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """For formats that are read from the end. A gzipped one is unpacked into memory."""
        with self.open_bytes() as stream:
            yield io.BytesIO(b"".join(self._chunks())) if self.compressed else stream

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """Line ends stay as they are, a byte-order mark goes, and bytes that do not decode are marked."""
        encoding = self.encoding
        with self.open_bytes() as stream, io.TextIOWrapper(stream, encoding, encodings.MARK, newline="") as text:
            yield text

    def head_bytes(self, size: int) -> bytes:
        with self.open_bytes() as stream:
            return stream.read(size)

    def head(self, size: int = 2**16) -> str:
        with self.open_text() as text:
            return text.read(size)

    def lines(self) -> Iterator[tuple[int, str | None]]:
        """Each line with its number. One that is over the limit is None, and is never held whole."""
        with self.open_text() as text:
            for number, line in enumerate(iter(lambda: text.readline(limits.ROW_CHARACTERS + 1), ""), 1):
                if len(line) <= limits.ROW_CHARACTERS:
                    yield number, line.lstrip("\ufeff")  # files that were joined have a mark at each seam
                    continue
                while line and not line.endswith(("\n", "\r")):
                    line = text.readline(_CHUNK)
                yield number, None

    def _sample(self) -> bytes:
        """The start, and the first chunk that is more than ASCII, as far as it takes to finish a character."""
        with self.open_bytes() as stream:
            start = chunk = stream.read(_CHUNK)
            while chunk and chunk.isascii() and not self.given_encoding:
                chunk = stream.read(_CHUNK)
            return (start if chunk is start else start + chunk) + stream.read(4)

    def _check_unchanged(self) -> None:
        """A file that was deleted after it was opened is still read whole."""
        if self.has_changed and self._stamp():
            raise InputChangedError(f"{self.name} changed while it was being read. Run again once it is complete.")

    def _stamp(self) -> _Stamp | None:
        """None for a file that is gone."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def _chunks(self) -> Iterator[bytes]:
        with self.open_bytes() as stream:
            packed = self.path.stat().st_size
            while chunk := stream.read(_CHUNK):
                limits.check_unpacked(self.name, packed, stream.tell())
                yield chunk

    @cached_property
    def _kept(self) -> _KeptFile:
        file = _KeptFile(self.path)
        weakref.finalize(self, file.close)  # for an input that is refused before anyone could close it
        return file

    @contextmanager
    def _open_as_stored(self) -> Iterator["io.BufferedReader[Any]"]:
        try:
            with io.BufferedReader(_Reader(self._kept), 2**16) if self.keep_open else self.path.open("rb") as stream:
                yield stream
        except (gzip.BadGzipFile, zlib.error, EOFError):
            raise InputError(f"{self.name} is a damaged or incomplete gzip file.") from None
        except UnicodeError:
            raise InputError(f"{self.name} is not in the encoding given; correct --encoding.") from None
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {describe(error)}.") from None


_EVERYTHING = ("*",)

_Pattern = tuple[str, ...]


def find_files(
    given: str | Path, encoding: str | None, skipped: Counter[Skip] | None = None, *, keep_open: bool = False
) -> list[InputFile]:
    """In name order, with numbers in names compared as numbers. What is passed over is counted in `skipped`."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if not str(given).strip():
        raise InputError("The input's path is empty.")
    try:
        if path.is_file():
            return [InputFile(path, str(given), encoding, keep_open=keep_open)]
        root, pattern = _split_pattern(path, str(given))
        search = _Search()
        if root.is_dir():
            search.run(root, pattern)
    except OSError as error:
        raise InputError(f"{given} cannot be read: {describe(error)}.") from None
    if skipped is not None:
        skipped.update(search.skipped.values())
    if not search.files:
        raise NoRecordsError(f"There are no files to read in {given}.")
    most_kept = _MOST_KEPT_OPEN if keep_open else 0
    return [
        InputFile(file, f"File {number} (in name order) of {given}", encoding, root, number, number <= most_kept)
        for number, file in enumerate(sorted(search.files, key=_natural_order), 1)
    ]


def _split_pattern(path: Path, name: str) -> tuple[Path, _Pattern]:
    """The folder to search, and the steps below it."""
    if path.is_dir():
        return path, ()
    if path.exists():
        raise InputError(f"{name} is a pipe or a device; save the data to a file, as it is read more than once.")
    if not glob.has_magic(str(path)):
        raise InputError(f"{name} does not exist.")
    root = Path(*takewhile(lambda part: not glob.has_magic(part), path.parts))
    return root, path.parts[len(root.parts) :]


class _Search:
    """Follows links to folders, and reads each folder once. The glob module would follow a loop of links."""

    def __init__(self) -> None:
        self.files: set[Path] = set()
        self.skipped: dict[Path, Skip] = {}
        self._entered: dict[Path, Path] = {}
        """For each real folder, the path by which it was reached."""
        self._searched: set[tuple[Path, _Pattern]] = set()
        self._waiting: deque[tuple[Path, _Pattern]] = deque()

    def run(self, root: Path, pattern: _Pattern) -> None:
        self._waiting.append((root, pattern))
        while self._waiting:
            folder, pattern = step = self._waiting.popleft()
            if step not in self._searched and self._enter(folder):
                self._searched.add(step)
                self._match(folder, pattern or _EVERYTHING)

    def _match(self, folder: Path, pattern: _Pattern) -> None:
        first, rest = pattern[0], pattern[1:]
        if first == "**":
            self._match(folder, rest or ("*",))
        if glob.has_magic(first):
            entries = sorted(entry for entry in folder.iterdir() if fnmatch(entry.name, first))
        else:
            entries = [folder / first] if os.path.lexists(folder / first) else []
        for entry in entries:
            if entry.is_dir() or not (rest or first == "**"):
                self._add(entry, pattern if first == "**" else rest)

    def _add(self, path: Path, pattern: _Pattern) -> None:
        if reason := _reason_to_skip(path):
            self.skipped[path] = reason
        elif path.is_file():
            self.files.add(path)
        elif path.is_symlink():  # last, so that a folder goes by its own name where it has one
            self._waiting.append((path, pattern))
        else:
            self._waiting.appendleft((path, pattern))

    def _enter(self, folder: Path) -> bool:
        """A link upwards would bring in files from outside the input."""
        real = folder.resolve()
        is_inner_link = bool(self._entered) and folder.is_symlink()
        leads_up = is_inner_link and real in (*next(iter(self._entered)).parents, *folder.parent.resolve().parents)
        if leads_up or self._entered.setdefault(real, folder) != folder:
            self.skipped[folder] = Skip.REPEATED_FOLDER
            return False
        return True


def _reason_to_skip(path: Path) -> Skip | None:
    if path.name.startswith((".", "~$")) and path.name != "..":
        return Skip.HIDDEN_FOLDER if path.is_dir() else Skip.HIDDEN_FILE
    if path.is_dir():
        return Skip.RUN_FOLDER if (path / RUN_MARKER).exists() else None
    return None if path.is_file() else Skip.NOT_A_FILE


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix()), path.as_posix()
