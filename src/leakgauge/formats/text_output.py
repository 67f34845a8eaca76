"""The output of the formats that are plain text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO


@contextmanager
def as_text_stream(stream: IO[bytes], encoding: str = "utf-8") -> Iterator[IO[str]]:
    """Line ends are written as they are, and `stream` stays open."""
    text = io.TextIOWrapper(stream, encoding, newline="")
    try:
        yield text
    finally:
        text.detach()
