"""Lines from a stream that may never end, as soon as they arrive, each with the way to write it back."""

import codecs
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from leakgauge.errors import InputError
from leakgauge.formats import encodings
from leakgauge.model import limits

_LINE_END = re.compile(rb"(\r\n|\n|\r)")
# A read returns what is waiting, up to this much. The first ones are small, so that the first lines come back soon.
_FIRST_READ, _LARGEST_READ = 2**11, 2**16
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# A damaged line may begin like UTF-16. Read that way, its values would pass for Chinese and go through.
_OF_ONE_LINE = ("utf-8", "utf-8-sig", "cp1252")
_TOO_LONG = f"is longer than the limit of {limits.LINE_BYTES:,} bytes"


class Line(NamedTuple):
    number: int
    text: str
    """Empty where there is a problem."""
    end: bytes
    encoding: str = "utf-8"
    problem: str | None = None


class LineStream:
    """Without a named encoding or a byte-order mark, each line has its own, since logs mix their writers'."""

    def __init__(self, read: Callable[[int], bytes], encoding: str | None = None) -> None:
        self._read, self._encoding = read, encoding
        self._encoder: codecs.IncrementalEncoder | None = None

    def batches(self) -> Iterator[list[Line]]:
        """The lines that each read completes. The rest of an overlong line is dropped as it comes."""
        held, number, after_return = b"", 0, False
        for chunk in self._chunks():
            *parts, rest = _LINE_END.split(chunk)
            lines: list[Line] = []
            for content, end in zip(parts[::2], parts[1::2], strict=True):
                is_half_of_an_end = after_return and not lines and (content, end) == (b"", b"\n")
                number += not is_half_of_an_end
                lines.append(self._line(number, held + content, end))
                held = b""
            held, after_return = (held + rest)[: limits.LINE_BYTES + 1], chunk.endswith(b"\r")
            if lines:
                yield lines
        if held:
            yield [self._line(number + 1, held, b"")]

    def encode(self, line: Line, text: str) -> bytes:
        """The text in the line's place. A replacement with a line break would shift every later line."""
        content = _LINE_END.sub(b" ", text.encode(line.encoding, "replace")) + line.end
        return self._encoder.encode(content.decode()) if self._encoder else content

    def _line(self, number: int, content: bytes, end: bytes) -> Line:
        if len(content) > limits.LINE_BYTES:
            return Line(number, "", end, problem=_TOO_LONG)
        encoding = "utf-8" if self._encoder else encodings.find_encoding(content) or ""
        text = content.decode(encoding, encodings.MARK) if encoding in _OF_ONE_LINE else ""
        if encoding not in _OF_ONE_LINE or "\0" in text or encodings.is_damaged(text):
            return Line(number, "", end, problem=encodings.UNDECODABLE)
        return Line(number, text, end, encoding)

    def _chunks(self) -> Iterator[bytes]:
        """In UTF-8, where the whole stream has one encoding."""
        chunks = self._raw_chunks()
        first = next(chunks, b"")
        encoding = next((name for mark, name in _MARKS.items() if first.startswith(mark)), self._encoding)
        if not encoding:
            yield from chain([first], chunks)
            return
        self._encoder = codecs.getincrementalencoder(encoding)("replace")
        try:
            for text in codecs.iterdecode(chain([first], chunks), encoding, encodings.MARK):
                yield text.encode(errors="surrogatepass")
        except UnicodeError:
            raise InputError("The input has no byte-order mark. Name the order, as in --encoding utf-16-le.") from None

    def _raw_chunks(self) -> Iterator[bytes]:
        size = _FIRST_READ
        while chunk := self._read(size):
            yield chunk
            size = min(2 * size, _LARGEST_READ)
