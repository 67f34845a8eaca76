"""Link targets. They are always hidden: a path or a query can name someone in ways that no detector knows."""

import re
from urllib.parse import unquote

from leakgauge.formats.documents.draft import Draft
from leakgauge.formats.documents.escapes import Escape

_CONTACT = re.compile(r"(?i)\s*(mailto|tel):([^?]*)")


def link_target(draft: Draft, target: str, escape: Escape) -> str:
    if contact := _CONTACT.match(target):
        scheme = contact[1].lower()
        label = "email" if scheme == "mailto" else "phone_number"
        return f"{scheme}:{draft.value('Link', unquote(contact[2]), escape, label)}"
    return draft.value("Link", unquote(target) if escape == "url" else target, escape, "url")
