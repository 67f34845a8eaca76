"""An mbox is streamed, and each of its messages is a document that fails alone."""

import hashlib
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import IO

from leakgauge.formats.documents.draft import Document
from leakgauge.formats.documents.mail import write as eml
from leakgauge.formats.documents.mail.read import Part, read_message
from leakgauge.formats.table import RowError
from leakgauge.model import limits

_HEADER = re.compile(rb"[A-Za-z][\w-]*:")
_DATED = re.compile(rb"From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d")
# The original has the sender and the time.
_FROM_LINE = b"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n"


def split(stream: IO[bytes], encoding: str | None, *, restoring: bool = False) -> Iterator[Callable[[], Document]]:
    salt = b""
    for content in _messages(stream):
        salt = salt or hashlib.sha256(content).digest()
        yield partial(_read, content, encoding, salt, restoring)


def write(body: Part) -> bytes:
    return _FROM_LINE + re.sub(rb"(?m)^(>*From )", rb">\1", eml.write(body | {"crlf": False})) + b"\n"


def _read(content: bytes, encoding: str | None, salt: bytes, restoring: bool) -> Document:
    if len(content) > limits.DOCUMENT_BYTES:
        raise RowError(limits.DOCUMENT_TOO_LARGE)
    return read_message(re.sub(rb"\r?\n(\r?\n)\Z", rb"\1", content), encoding, "mbox", salt, restoring)


def _messages(stream: IO[bytes]) -> Iterator[bytes]:
    """Not every program escapes a sentence that starts with From, so that word alone starts no message."""
    message = bytearray()
    lines = iter(partial(stream.readline, 2**20), b"")
    for line, following in pairwise(chain(lines, [b""])):
        if _DATED.match(line) or (line.startswith(b"From ") and _HEADER.match(following)):
            if message.strip():
                yield bytes(message)
            message.clear()
        elif len(message) <= limits.DOCUMENT_BYTES:
            message += line[1:] if re.match(rb">+From ", line) else line
    if message.strip():
        yield bytes(message)
