"""Creates an output file for the formats that are plain text."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def create_text_file(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    with path.open("wb") as file:
        # No name and no time in the gzip header: the same run gives the same bytes.
        stream = gzip.GzipFile("", "wb", fileobj=file, mtime=0) if path.suffix == ".gz" else file
        with io.TextIOWrapper(stream, encoding, newline="") as text:
            yield text
