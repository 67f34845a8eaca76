"""Turns bytes into text, and marks those that do not decode."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

MARK = "leakgauge.mark"
"""A codec error handler. It leaves a lone surrogate, which no valid file decodes to."""
UNDECODABLE = "holds bytes that are not valid in the file's encoding (see --encoding)"

_SURROGATE = re.compile("[\ud800-\udfff]")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_STARTS_AS_UTF8 = re.compile(rb"[\x00-\x7f]*+(?:\Z|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2})")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19]+")


def find_encoding(content: bytes, given: str | None = None) -> str | None:
    """Python's name for the encoding of a text, or of a part with its first byte beyond ASCII. None if it is unknown.

    `given` is --encoding, which only a byte-order mark outranks.
    """
    if not content.startswith(_BYTE_ORDER_MARKS):
        if given:
            return given
        if _is_binary(content[:4096]):
            return None
    # The library takes about one sound UTF-8 text in 150 for Windows-1252, and any with one damaged byte.
    if _STARTS_AS_UTF8.match(content):
        return "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"

    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"]).best()
    return codecs.lookup(best.encoding).name if best else given


def warnings(taken: Iterable[str]) -> list[str]:
    """One for each encoding that is not Unicode, with a place for the number of files."""
    others = sorted(name for name in taken if not name.startswith("utf"))
    return [f"Files that were read as {name}: {{:,}}. If that is wrong, give --encoding." for name in others]


def _is_binary(head: bytes) -> bool:
    """So is UTF-16 without its mark. Read as UTF-8, it would be a text in which no name can be found."""
    controls = len(_CONTROL_BYTES.findall(head))
    return controls > max(16, len(head) // 20) or controls > max(1, len(head) // 3)


def _mark(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return "\udc80", error.end


codecs.register_error(MARK, _mark)


def is_damaged(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def without_surrogates(text: str) -> str:
    """One for one, so that offsets hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


@contextmanager
def as_text_stream(stream: IO[bytes], encoding: str = "utf-8") -> Iterator[IO[str]]:
    """Line ends are written as they are, and `stream` stays open."""
    text = io.TextIOWrapper(stream, encoding, newline="")
    try:
        yield text
    finally:
        text.detach()
