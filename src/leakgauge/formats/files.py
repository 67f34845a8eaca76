"""One input file, as bytes or as text, whatever its compression and encoding."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, cast

from leakgauge.errors import InputChangedError, InputError, describe
from leakgauge.formats import encodings
from leakgauge.model import limits

_CHUNK = 2**20


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str
    """What messages call it. A file found in a folder goes by its number, since its name may be a person's."""
    given_encoding: str | None = None
    root: Path | None = None
    """The folder that it was found in."""
    number: int = 1
    _stamp_when_found: tuple[int, ...] | None = field(init=False, compare=False, repr=False)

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
        with self._as_input_errors(), self.path.open("rb") as stream:
            return stream.read(2) == b"\x1f\x8b"

    @cached_property
    def encoding(self) -> str:
        if self.compressed:
            for _ in self._chunks():  # refuses a bomb or a cut-off download before any work is done
                pass
        if encoding := encodings.find_encoding(self._sample(), self.given_encoding):
            return encoding
        raise InputError(
            f"{self.name} is not text in UTF-8, in Windows-1252 or with a byte-order mark; "
            "name its encoding with --encoding, as in cp1251 or utf-16-le."
        )

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        try:
            with self._as_input_errors(), gzip.open(self.path) if self.compressed else self.path.open("rb") as stream:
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
        """Comparing contents would miss an export that wrote the same bytes again, and was halfway when we read."""
        if self._stamp() not in (self._stamp_when_found, None):
            raise InputChangedError(f"{self.name} changed while it was being read. Run again once it is complete.")

    def _stamp(self) -> tuple[int, ...] | None:
        """None for a file that is gone. What was opened before that is still read whole."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _chunks(self) -> Iterator[bytes]:
        with self.open_bytes() as stream:
            packed = self.path.stat().st_size
            while chunk := stream.read(_CHUNK):
                limits.check_unpacked(self.name, packed, stream.tell())
                yield chunk

    @contextmanager
    def _as_input_errors(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, zlib.error, EOFError):
            raise InputError(f"{self.name} is a damaged or incomplete gzip file.") from None
        except UnicodeError:
            raise InputError(f"{self.name} is not in the encoding given; correct --encoding.") from None
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {describe(error)}.") from None
