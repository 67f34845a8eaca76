"""How a slot's text is spelled where it stands, so that no replacement can break the markup around it."""

import html
import re
from collections.abc import Callable
from typing import Literal
from urllib.parse import quote

Escape = Literal["plain", "line", "text", "attribute", "comment", "url", "css", "word", "vtt", "srt"]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WEB_ADDRESS = re.compile(r"(?i)(?:https?|ftp)://[\w.-]+(?::\d+)?(?:[/?#]|$)|file:/|[\w.+-]+@[\w.-]+$")


def _line(text: str) -> str:
    return re.sub(r"[\r\n\v\f\x1c-\x1e\x85\u2028\u2029]+", " ", text)


def _text(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub(" ", text), quote=False)


def _url(text: str) -> str:
    """Word refuses a whole file for one link that is no URI. Quoted throughout, any text is a relative one."""
    return _text(quote(text, safe=":/?#@!$&()*+,;=" if _WEB_ADDRESS.match(text) else ""))


ESCAPES: dict[Escape, Callable[[str], str]] = {
    "plain": str,
    "line": _line,
    "text": _text,
    "attribute": lambda text: _text(text).replace('"', "&quot;"),
    "comment": lambda text: _text(text).replace("--", "-&#45;"),
    "url": _url,
    "css": lambda text: re.sub(r"^\d|[^\w -]", lambda found: f"\\{ord(found[0]):06x}", text),
    "word": lambda text: re.sub(r"[^\w-]", "_", text),
    "vtt": lambda text: _text(_line(text)),
    "srt": lambda text: re.sub("-+>", "->", _line(text)),
}
