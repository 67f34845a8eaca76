"""The headers that are written back. The others trace a message's way, and repeat its addresses in many encodings."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import Header, decode_header
from email.message import Message
from email.utils import format_datetime, formataddr, getaddresses, parsedate_to_datetime
from typing import Any
from urllib.parse import quote, unquote

from leakgauge.formats.documents.decoding import decode
from leakgauge.formats.documents.draft import Draft, Section
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError

_DOMAIN = "redacted.invalid"
_HIDDEN_DATE = "X-Anonymized-Date"
_ADDRESSES = ("From", "Sender", "Reply-To", "To", "Cc", "Bcc", "Resent-From", "Resent-To", "Resent-Cc")
_TEXTS = ("Subject", "Date", "Comments", "Keywords")
_IDS = ("Message-ID", "In-Reply-To", "References")
_NAMES = {name.lower(): name for name in (*_ADDRESSES, *_TEXTS, *_IDS)} | {_HIDDEN_DATE.lower(): "Date"}
_ENCODED_WORD = re.compile(r"=\?[^?\s]+\?[bBqQ]\?[^?]*(?:\?=)?")
_RUN_OF_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bBqQ]\?[^?]*\?=(?:\s+(?==\?))?)+")
_DESK = re.compile(
    r"(?i)(?:(?:the|customer|support|service|services|team|help|desk|sales|billing|accounts?|info|office|admin|it|hr|mail"
    r"|delivery|system|notifications?|no|reply|all|staff|care|security|newsletter)[ -]?){1,5}"
)
_PLAIN_ADDRESS = re.compile(r"[\w+'=-]+(?:\.[\w+'=-]+)*@[\w-]+(?:\.[\w-]+)*", re.ASCII)


def is_mail(message: Message) -> bool:
    return any(name.lower() in _NAMES or name.lower() == "content-type" for name in message)


def read_headers(draft: Draft, message: Message, salt: bytes, encoding: str | None) -> list[list[Any]]:
    section, headers = draft.section(), list[list[Any]]()
    for given, raw in message.raw_items():
        name = _NAMES.get(given.lower())
        if name is None:
            draft.skipped[Skip.MAIL_HEADER] += not given.lower().startswith(("content-", "mime-"))
            continue
        value = re.sub(r"\r?\n", "", _as_text(raw, message.get_content_charset(), encoding, draft.encodings)).strip()
        if name in _IDS:
            headers.append([name, [_new_id(one, salt) for one in re.findall(r"[^<>\s,]+", value)]])
            continue
        section.context(f"{name}: ")
        if name in _ADDRESSES:
            headers.append([name, list(_mailboxes(section, value))])
        else:
            headers.append([name, section.add(_in_utc(value) if name == "Date" else _decoded(value), "line")])
        section.context("\n")
    return headers


def _as_text(raw: str, charset: str | None, encoding: str | None, taken: set[str]) -> str:
    content = raw.encode("utf-8", "surrogateescape")
    with suppress(UnicodeError):
        if b"\x1b" not in content:
            return content.decode()
    try:
        return decode(content, charset, encoding, taken)
    except RowError:
        if b"\x1b" in content:
            raise
        taken.add("cp1252")
        return content.decode("cp1252", "replace")


def _decoded(value: str) -> str:
    """Forwarding can encode a word twice. One that does not decode goes, as another program might manage to."""
    for _ in range(3):
        value = _RUN_OF_WORDS.sub(_from_words, value)
    return _ENCODED_WORD.sub("", value)


def _from_words(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(words[0])
    except HeaderParseError:
        return ""
    return "".join(_from_word(content, charset) for content, charset in pieces)


def _from_word(content: bytes | str, charset: str | None) -> str:
    if isinstance(content, str):
        return content
    try:
        return decode(content, charset and charset.partition("*")[0], None)
    except RowError:
        return "\ufffd"


def _in_utc(date: str) -> str:
    """Without the offset, which tells where the sender was, and for which a surrogate would be no offset."""
    moment = _moment(date)
    return format_datetime(moment).removesuffix(" +0000") if moment else _decoded(date)


def _moment(date: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(date)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _new_id(old: str, salt: bytes) -> str:
    """An id may hold a user's or a host's name. The new ones still join the threads of one file."""
    return f"<{hashlib.sha256(salt + old.encode()).hexdigest()[:24]}@{_DOMAIN}>"


def _mailboxes(section: Section, value: str) -> Iterator[list[str]]:
    found = [pair for pair in getaddresses([value]) if any(pair)]
    if not found and not value.endswith(":;"):  # an empty group names nobody
        found = [(value, "")]
    for number, (name, address) in enumerate(found):
        if "@" not in address:
            name, address = f"{name} {address}", ""
        elif address.endswith(f"@{_DOMAIN}"):
            address = unquote(address.removesuffix(f"@{_DOMAIN}").strip('"'))
        name = _decoded(name).strip(" '")
        section.context(", " * bool(number))
        written = section.add(name, "line", _label(name))
        section.context(" <" if name and address else "")
        yield [written, section.add(_decoded(address), "line", "email")]
        section.context(">" if name and address else "")


def _label(name: str) -> str:
    """Each word of a person's name is hidden throughout the message, which those of Customer Support need not be."""
    return "email" if "@" in name else "organization" if _DESK.fullmatch(name) else "person"


def write_header(name: str, value: Any) -> tuple[str, str]:
    """In ASCII and folded, whatever the strategy has made of the values."""
    if name in _IDS:
        return name, "\n ".join(value)
    if name in _ADDRESSES:
        return name, ",\n ".join(formataddr((one, _address(address))) for one, address in value) or "undisclosed:;"
    if name == "Date":
        if moment := _moment(value):
            return name, format_datetime(moment)
        name = _HIDDEN_DATE
    is_plain = value.isascii() and value.isprintable() and max(map(len, value.split()), default=0) < 900
    return name, Header(value, "ascii" if is_plain else "utf-8", header_name=name).encode()


def _address(text: str) -> str:
    if _PLAIN_ADDRESS.fullmatch(text):
        return text
    return f'"{quote(text, safe="[]:*@")}"@{_DOMAIN}' if text else f"unknown@{_DOMAIN}"
