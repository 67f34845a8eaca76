"""A message or one of its parts, taken apart as leniently as mail programs do.

The standard parser ends the headers at the first broken line, and would pass the rest off as the body.
"""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from email import errors, message_from_bytes
from email.message import Message
from email.parser import BytesHeaderParser
from functools import cached_property
from typing import cast

import webencodings

from leakgauge.formats.documents.draft import DAMAGED
from leakgauge.formats.table import RowError

_EMPTY_LINE = re.compile(rb"(?m)^\r?\n")
_HEADER = re.compile(rb"([!-9;-~]+)[ \t]*:")
_USUAL_HEADER = re.compile(
    rb"(?i)(?:from|to|cc|subject|date|received|message-id|references|(?:content|mime|x|list|reply)-[\w-]+)[ \t]*:"
)
_FIRST_BOUNDARY = re.compile(rb"(?im)^--(\S+)[ \t]*\r?\ncontent-")
_NEXT_PIECE = re.compile(rb"(?m)(?<==)\s*+(?=(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2,3}=|(?<=[A-Za-z0-9+/])\r?$))")
_TRANSFER = {
    **dict.fromkeys(("", "7bit", "8bit", "binary", "none", "plain", "text"), "8bit"),
    **dict.fromkeys(("uuencode", "xuuencode", "uue", "xuue"), "uuencode"),
    "base64": "base64",
    "quotedprintable": "quoted-printable",
}
_SIGNED_DATA = bytes.fromhex("06092a864886f70d010702")
_DATA = bytes.fromhex("06092a864886f70d010701")
_OCTETS, _WRAPPERS, _INDEFINITE = 0x04, (0xA0, 0x24), 0x80


class Entity:
    def __init__(self, content: bytes | memoryview, part_of: str | None = None) -> None:
        head, self._body = _split(memoryview(content), is_part=part_of is not None)
        self.headers: Message = BytesHeaderParser().parsebytes(head)
        self.headers.set_default_type("message/rfc822" if part_of == "multipart/digest" else "text/plain")

    @cached_property
    def kind(self) -> str:
        """A multipart with nothing in it that looks like a part is plain text."""
        kind = self.headers.get_content_type()
        if not kind.startswith("multipart/") or self._boundary:
            return kind
        if re.search(rb"(?im)^(?:--[^-\s]|content-transfer-encoding)", self._body):
            raise RowError(DAMAGED)
        return "text/plain"

    def parts(self) -> Iterator["Entity"]:
        start = None
        for line in self._boundary.finditer(self._body) if self._boundary else ():
            if start is not None and line.start() > start:
                yield Entity(self._body[start : line.start()], self.kind)
            if line[1]:
                return
            start = line.end()
        if start is not None and start < len(self._body):
            yield Entity(self._body[start:], self.kind)

    def content(self) -> bytes | memoryview | None:
        """None where the transfer encoding cannot be undone."""
        transfer = _transfer_encoding(str(self.headers.get("Content-Transfer-Encoding", "")))
        if transfer is None:
            return None
        if transfer == "8bit":
            return self._body
        # Some programs encode a body piece by piece, and the library stops at the first piece's padding.
        pieces = _NEXT_PIECE.split(self._body) if transfer == "base64" else [self._body]
        contents = [content for piece in pieces if (content := _decoded(piece, transfer)) is not None]
        return b"".join(contents) if len(contents) == len(pieces) else None

    @cached_property
    def _boundary(self) -> re.Pattern[bytes] | None:
        """The one that is declared, or else the one that is used."""
        declared = (self.headers.get_boundary() or "").encode(errors="replace")
        if declared and (pattern := _boundary_line(declared)).search(self._body):
            return pattern
        used = _FIRST_BOUNDARY.search(self._body)
        return _boundary_line(used[1]) if used else None


def _decoded(body: bytes | memoryview, transfer: str) -> bytes | None:
    part = message_from_bytes(f"Content-Transfer-Encoding: {transfer}\n\n".encode() + body)
    content = cast("bytes", part.get_payload(decode=True))
    # Where decoding fails, the library hands back the encoded text, which must not pass for a body.
    is_undecoded = transfer == "uuencode" and content == body
    is_cut = any(isinstance(one, errors.InvalidBase64LengthDefect) for one in part.defects)
    return None if is_undecoded or is_cut else content


def _boundary_line(boundary: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"(?m)(?:\r?\n|^)--" + re.escape(boundary) + rb"(--)?[ \t]*\r?$\n?")


def _transfer_encoding(given: str) -> str | None:
    """A name that is misspelt still says what was meant. Some programs write the charset here, and mean none."""
    if webencodings.lookup(given.strip(' "')):
        return "8bit"
    close = get_close_matches(re.sub(r"\(.*\)|[\W_]", "", given.lower()[:200]), _TRANSFER, 1, 0.75)
    return _TRANSFER[close[0]] if close else None


def _split(content: memoryview, *, is_part: bool) -> tuple[bytes, memoryview]:
    """A line that is no header goes on from the one above it, if more headers follow. Otherwise it starts the body."""
    empty = _EMPTY_LINE.search(content)
    end, body = empty.span() if empty else (len(content), len(content))
    lines = bytes(content[:end]).splitlines(keepends=True)
    last = max((number for number, line in enumerate(lines) if _USUAL_HEADER.match(line)), default=-1)
    if last >= 0 and body < len(content) and re.search(rb"(?im)^content-transfer-encoding.*64", content[:end]):
        last = len(lines)  # in the body, a stray line would garble all that follows
    head: list[bytes] = []
    for number, line in enumerate(lines):
        if header := _HEADER.match(line):
            head.append(header[1] + b":" + line[header.end() :])
        elif head and line.startswith((b" ", b"\t")):
            head.append(line)
        elif number < last and (head or not is_part):
            head.append((b" " if head else b"X-Stray: ") + line)
        else:
            body = sum(map(len, lines[:number]))
            break
    return b"".join(head), content[body:]


def signed_content(message: bytes) -> bytes | None:
    """Of an S/MIME message that is signed but not encrypted. The signature is not checked.

    In BER, the type of the content is followed by the content, in one string of octets or in several.
    """
    if _SIGNED_DATA not in message[:32] or _DATA not in message:
        return None
    at, pieces = message.index(_DATA) + len(_DATA), []
    while at + 1 < len(message) and message[at] in (_OCTETS, *_WRAPPERS):
        tag, length, at = message[at], message[at + 1], at + 2
        if length >= _INDEFINITE:
            size = length - _INDEFINITE
            length, at = int.from_bytes(message[at : at + size]), at + size
        if tag == _OCTETS:
            pieces.append(message[at : at + length])
            at += length
        elif pieces:  # the certificates
            break
    return b"".join(pieces) or None
