"""A new message from the tree: UTF-8 throughout, with boundaries and file names of our own."""

import hashlib
import json
import re
from collections.abc import Callable
from email.message import EmailMessage
from email.policy import default
from typing import Any

from leakgauge.formats.documents.mail.headers import write_header
from leakgauge.formats.values import escape_unless_number, unescape_formula

Part = dict[str, Any]

_POLICY = default.clone(refold_source="none")
_LONGEST_LINE = 998
_SUFFIXES = {"plain": "txt", "markdown": "md"}
_DELIMITERS = ",;\t"
# The original has the sender and the time.
_FROM_LINE = b"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n"


def write(body: Part) -> bytes:
    return _entity(body).as_bytes(policy=_POLICY.clone(linesep="\r\n" if body["crlf"] else "\n"))


def write_mbox(body: Part) -> bytes:
    return _FROM_LINE + re.sub(rb"(?m)^(>*From )", rb">\1", write(body | {"crlf": False})) + b"\n"


def _entity(part: Part) -> EmailMessage:
    entity = EmailMessage(_POLICY)
    for name, value in part.get("headers", ()):
        entity.set_raw(*write_header(name, value))
    if "headers" in part:
        entity["MIME-Version"] = "1.0"
    if "text" in part:
        subtype = part["type"].removeprefix("text/")
        text = part["text"]
        if subtype == "csv" and not part.get("restored"):
            text = _with_each_cell(text, escape_unless_number)
        is_short = max(map(len, text.encode().splitlines()), default=0) <= _LONGEST_LINE
        name = f"attachment.{_SUFFIXES.get(subtype, subtype)}" if part.get("attached") else None
        entity.set_content(text, subtype, cte="8bit" if is_short else "quoted-printable", filename=name)
        if "headers" not in part:
            del entity["MIME-Version"]
        return entity
    entity["Content-Type"] = part["type"]
    if part["type"].startswith("multipart/"):  # a text cannot hold its own digest, and a rerun gives the same bytes
        entity.set_boundary(hashlib.sha256(json.dumps(part).encode()).hexdigest()[:24])
    entity.set_payload(list(map(_entity, part["parts"])))
    return entity


def unguarded(table: str) -> str:
    """An attached CSV file as it was before its cells were kept from running as formulas."""
    return _with_each_cell(table, unescape_formula)


def _with_each_cell(table: str, change: Callable[[str], str]) -> str:
    """A spreadsheet may split at any of the usual delimiters, so only the file's own can start a quoted cell."""
    first_line = table.partition("\n")[0]
    named = re.match(r"(?i)sep=(.)", first_line)
    own = re.escape(named[1] if named else max(_DELIMITERS, key=first_line.count))
    quoted = rf'(?<![^{own}\n])"(?P<quoted>(?:[^"]|"")*+)"(?![^{own}\n])'
    bare = rf'(?P<opening>(?: *")*+)(?P<bare>[^{own}{_DELIMITERS}\n]*)'

    def changed(cell: re.Match[str]) -> str:
        return f'"{change(cell["quoted"])}"' if cell["bare"] is None else cell["opening"] + change(cell["bare"])

    return re.sub(f"{quoted}|{bare}", changed, table)
