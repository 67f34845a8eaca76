"""A new message from the tree: UTF-8 throughout, with boundaries and file names of our own."""

import hashlib
import json
from email.message import EmailMessage
from email.policy import default

from leakgauge.formats.documents.mail.formulas import guarded
from leakgauge.formats.documents.mail.headers import write_header
from leakgauge.formats.documents.mail.read import Part

_POLICY = default.clone(refold_source="none")
_LONGEST_LINE = 998
_SUFFIXES = {"plain": "txt", "markdown": "md"}


def write(body: Part) -> bytes:
    return _entity(body).as_bytes(policy=_POLICY.clone(linesep="\r\n" if body["crlf"] else "\n"))


def _entity(part: Part) -> EmailMessage:
    entity = EmailMessage(_POLICY)
    for name, value in part.get("headers", ()):
        entity.set_raw(*write_header(name, value))
    if "headers" in part:
        entity["MIME-Version"] = "1.0"
    if "text" in part:
        subtype = part["type"].removeprefix("text/")
        text = guarded(part["text"]) if subtype == "csv" and not part.get("restored") else part["text"]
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
