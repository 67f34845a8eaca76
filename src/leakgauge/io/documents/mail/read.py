"""A message as a tree of headers and text parts. What is no text is left out."""

import hashlib
import re
from email import errors, message_from_bytes
from email.message import Message
from typing import Any, cast

from leakgauge.core import limits
from leakgauge.io.documents.decoding import decode
from leakgauge.io.documents.draft import DAMAGED, ENCRYPTED, Document, Draft
from leakgauge.io.documents.html.read import declared_charset, read_markup
from leakgauge.io.documents.mail.headers import is_mail, read_headers
from leakgauge.io.tables.skipped import Skip
from leakgauge.io.tables.table import RowError
from leakgauge.io.tables.values import TOO_DEEP

Part = dict[str, Any]

_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_PLAIN_TRANSFER = ("", "7bit", "8bit", "binary")
_TRANSFER = (*_PLAIN_TRANSFER, "base64", "quoted-printable", "x-uuencode", "uuencode", "x-uue", "uue")
_TEXT_TYPES = ("text/plain", "text/html", "text/markdown", "text/csv")
# After these, headers or encoded parts would be taken for the body.
_BROKEN = (
    errors.MissingHeaderBodySeparatorDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.StartBoundaryNotFoundDefect,
)


def read(content: bytes, encoding: str | None) -> Document:
    return read_message(content, encoding, "eml", hashlib.sha256(content).digest())


def read_message(content: bytes, encoding: str | None, kind: str, salt: bytes) -> Document:
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
    if not is_mail(message):
        raise RowError(DAMAGED)
    reader = _Reader(salt, encoding)
    return reader.draft.finish(kind, reader.message(message, 0) | {"crlf": b"\r\n" in content[:1000]})


class _Reader:
    def __init__(self, salt: bytes, encoding: str | None) -> None:
        self.draft = Draft()
        self._salt, self._encoding = salt, encoding

    def message(self, message: Message, depth: int) -> Part:
        headers = read_headers(self.draft, message, self._salt, self._encoding)
        return (self._part(message, depth) or {"type": "text/plain", "text": ""}) | {"headers": headers}

    def _part(self, part: Message, depth: int) -> Part | None:
        kind = part.get_content_type()
        if depth > limits.NESTING:
            raise RowError(TOO_DEEP)
        if not depth and kind in _ENCRYPTED_TYPES:
            raise RowError(ENCRYPTED)
        if any(isinstance(defect, _BROKEN) for defect in part.defects):
            raise RowError(DAMAGED)
        transfer = re.sub(r"\(.*\)|[\s\";]", "", str(part.get("Content-Transfer-Encoding", ""))).lower()
        children = cast("list[Message]", part.get_payload()) if part.is_multipart() else []
        if part.get_content_maintype() == "multipart":
            parts = [found for child in children if (found := self._part(child, depth + 1))]
            kind = kind if kind in ("multipart/alternative", "multipart/related") else "multipart/mixed"
            return {"type": kind, "parts": parts} if parts else None
        if kind == "message/rfc822" and transfer in _PLAIN_TRANSFER and children and is_mail(children[0]):
            return {"type": kind, "parts": [self.message(children[0], depth + 1)]}
        if kind in _TEXT_TYPES and (text := self._text(part, transfer)) is not None:
            return self._text_part(part, kind, text)
        if not depth and kind in _TEXT_TYPES:
            raise RowError("has a body that cannot be decoded")
        self.draft.skipped[Skip.PICTURE if _is_inline_picture(part) else Skip.ATTACHMENT] += 1
        return None

    def _text(self, part: Message, transfer: str) -> str | None:
        """Where decoding fails, the library hands back the encoded text, which must not pass for a body."""
        if transfer not in _TRANSFER:
            return None
        del part["Content-Transfer-Encoding"]
        encoded = part.get_payload(decode=True)
        part["Content-Transfer-Encoding"] = transfer
        content = cast("bytes", part.get_payload(decode=True))
        is_undecoded = "uue" in transfer and content == encoded
        if is_undecoded or any(isinstance(one, errors.InvalidBase64LengthDefect) for one in part.defects):
            return None
        charset = part.get_content_charset() or declared_charset(content)
        try:
            text = decode(content, charset, self._encoding)
        except RowError:
            return None
        return None if "\0" in text or text.startswith(("%PDF-", "{\\rtf")) else re.sub(r"\r\n?", "\n", text)

    def _text_part(self, part: Message, kind: str, text: str) -> Part:
        if re.search(r"^-----BEGIN PGP MESSAGE-----", text, re.MULTILINE):
            raise RowError(ENCRYPTED)
        if str(part.get_param("format")).lower() == "flowed":  # its lines may break inside a value
            text = _unwrapped(text, "" if str(part.get_param("delsp")).lower() == "yes" else " ")
        written = read_markup(self.draft, text) if kind == "text/html" else self.draft.section().add(text, "plain")
        return {"type": kind, "text": written, "attached": part.get_content_disposition() == "attachment"}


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
