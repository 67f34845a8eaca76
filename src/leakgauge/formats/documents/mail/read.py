"""A message as a tree of headers and text parts, and the messages of an mbox. What is no text is left out."""

import hashlib
import re
from collections.abc import Callable, Iterator
from email.message import Message
from functools import partial
from itertools import chain, pairwise
from typing import IO

from leakgauge.formats.documents.decoding import decode
from leakgauge.formats.documents.draft import DAMAGED, ENCRYPTED, Draft, ParsedDocument
from leakgauge.formats.documents.html.read import declared_charset, read_markup
from leakgauge.formats.documents.mail.entity import Entity, signed_content
from leakgauge.formats.documents.mail.headers import is_mail, read_headers
from leakgauge.formats.documents.mail.write import Part, unguarded
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError
from leakgauge.formats.values import TOO_DEEP
from leakgauge.model import limits

_S_MIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_TEXT_TYPES = ("text/plain", "text/html", "text/markdown", "text/csv")
_NO_BODY = re.compile(r"text/(?:x-)?(?:v?calendar|vcard|directory|rfc822-headers|xml|css|javascript)")
_HTML = re.compile(r"(?i)<(?:html|body|div|p|table)[\s>]")
_ONLY_PGP = re.compile(r"\s*-----BEGIN PGP MESSAGE-----")
_HEADER = re.compile(rb"[A-Za-z][\w-]*:")
_DATED = re.compile(rb"From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d")


class _LostBodyError(RowError):
    def __init__(self) -> None:
        super().__init__("has a body that cannot be decoded")


def read(content: bytes, encoding: str | None, *, restoring: bool = False) -> ParsedDocument:
    return _read_message(content, encoding, "eml", hashlib.sha256(content).digest(), restoring)


def _read_message(content: bytes, encoding: str | None, kind: str, salt: bytes, restoring: bool) -> ParsedDocument:
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    message = Entity(content if b"\n" in content.rstrip() else content.replace(b"\r", b"\n"))
    if not is_mail(message.headers):
        raise RowError(DAMAGED)
    reader = _Reader(salt, encoding, restoring)
    return reader.draft.finish(kind, reader.message(message, 0) | {"crlf": b"\r\n" in content[:1000]})


class _Reader:
    def __init__(self, salt: bytes, encoding: str | None, restoring: bool) -> None:
        self.draft = Draft()
        self._salt, self._encoding, self._restoring = salt, encoding, restoring

    def message(self, message: Entity, depth: int) -> Part:
        headers = read_headers(self.draft, message.headers, self._salt, self._encoding)
        return (self._part(message, depth) or {"type": "text/plain", "text": ""}) | {"headers": headers}

    def _part(self, part: Entity, depth: int) -> Part | None:
        if depth > limits.NESTING:
            raise RowError(TOO_DEEP)
        if part.kind in _S_MIME and (content := signed_content(bytes(part.content() or b""))):
            part = Entity(content)
        if not depth and part.kind in ("multipart/encrypted", *_S_MIME):
            raise RowError(ENCRYPTED)
        if part.kind.startswith("multipart/"):
            return self._multipart(part, depth)
        if part.kind == "message/rfc822" and is_mail((inner := Entity(part.content() or b"")).headers):
            return {"type": part.kind, "parts": [self.message(inner, depth + 1)]}
        is_body = _is_body(part, depth)
        if (is_body or part.kind in _TEXT_TYPES) and (text := self._text(part)) is not None:
            return self._text_part(part, text)
        if is_body:
            raise _LostBodyError
        self.draft.skipped[Skip.PICTURE if _is_inline_picture(part.headers) else Skip.ATTACHMENT] += 1
        return None

    def _multipart(self, part: Entity, depth: int) -> Part | None:
        parts, lost = list[Part](), 0
        for child in part.parts():
            try:
                parts += filter(None, [self._part(child, depth + 1)])
            except _LostBodyError:
                lost += 1
        if lost and not (parts and part.kind == "multipart/alternative"):  # there, another part says the same
            raise _LostBodyError
        self.draft.skipped[Skip.ATTACHMENT] += lost
        kind = part.kind if part.kind in ("multipart/alternative", "multipart/related") else "multipart/mixed"
        return {"type": kind, "parts": parts} if parts else None

    def _text(self, part: Entity) -> str | None:
        if (found := part.content()) is None:
            return None
        content = bytes(found)
        declared = part.headers.get_content_charset() or declared_charset(content)
        try:
            text = decode(content, declared, self._encoding, self.draft.encodings)
        except RowError:
            return None
        return None if "\0" in text or text.startswith(("%PDF-", "{\\rtf")) else re.sub(r"\r\n?", "\n", text)

    def _text_part(self, part: Entity, text: str) -> Part:
        headers = part.headers
        if _ONLY_PGP.match(text) and headers.get_content_disposition() != "attachment":
            raise RowError(ENCRYPTED)
        if str(headers.get_param("format")).lower() == "flowed":  # its lines may break inside a value
            text = _unwrapped(text, "" if str(headers.get_param("delsp")).lower() == "yes" else " ")
        kind = part.kind if part.kind in _TEXT_TYPES else "text/html" if _HTML.search(text) else "text/plain"
        found: Part = {"type": kind, "attached": headers.get_content_disposition() == "attachment"}
        if kind == "text/html":
            return found | {"text": read_markup(self.draft, text, self._restoring)}
        if kind == "text/csv" and self._restoring:
            text, found["restored"] = unguarded(text), True
        return found | {"text": self.draft.section().add(text, "plain")}


def _is_body(part: Entity, depth: int) -> bool:
    """Text that a mail program shows as the message, even if its subtype is unknown."""
    is_attached = part.headers.get_content_disposition() == "attachment" or part.headers.get_filename()
    is_text = part.kind.startswith("text/") and not _NO_BODY.fullmatch(part.kind)
    return is_text and (not is_attached or (not depth and part.kind in _TEXT_TYPES))


def _unwrapped(text: str, joint: str) -> str:
    """In flowed text, a line that ends in a space goes on in the next, if that is quoted as deeply (RFC 3676)."""
    parts: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        if depth == open_depth and words and words != "-- ":
            parts[-1] = parts[-1][:-1] + joint
            parts.append(words)
        else:
            parts += ["\n", line]
        open_depth = depth if words.endswith(" ") and words != "-- " else None
    return "".join(parts[1:])


def _is_inline_picture(part: Message) -> bool:
    return part.get_content_maintype() == "image" and part.get_content_disposition() != "attachment"


def read_mbox(
    stream: IO[bytes], encoding: str | None, *, restoring: bool = False
) -> Iterator[Callable[[], ParsedDocument]]:
    """It is streamed, and each of its messages is a document that fails alone."""
    salt = b""
    for content in _messages(stream):
        salt = salt or hashlib.sha256(content).digest()
        yield partial(_read_from_mbox, content, encoding, salt, restoring)


def _read_from_mbox(content: bytes, encoding: str | None, salt: bytes, restoring: bool) -> ParsedDocument:
    if len(content) > limits.DOCUMENT_BYTES:
        raise RowError(limits.DOCUMENT_TOO_LARGE)
    return _read_message(re.sub(rb"\r?\n(\r?\n)\Z", rb"\1", content), encoding, "mbox", salt, restoring)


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
