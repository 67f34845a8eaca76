"""What a page unpacks to. It is added up before PDFium parses the page, as nothing could stop that."""

import re
from collections import Counter
from itertools import islice
from typing import Any

from pypdf import PageObject
from pypdf.generic import StreamObject

from leakgauge.formats.documents.pdf.objects import entry, items
from leakgauge.formats.table import RowError
from leakgauge.model import limits

_PAINTING = re.compile(rb"(?<=[\s)\]>])(?:[fFbBsS]\*?|T[jJ]|['\"]|Do|BI|sh)(?![^\s(\[</])")
_DRAWN = re.compile(rb"(/[^\s/]+)\s+Do\b")


def unpacked_size(page: PageObject, most: int) -> int:
    """A form counts each time it is drawn."""
    total = drawings = 0
    waiting: list[tuple[Any, Any, int, frozenset[int]]]
    waiting = [(stream, page, 1, frozenset([id(stream)])) for stream in _contents(page)]
    while waiting:
        stream, holder, times, around = waiting.pop()
        content = stream.get_data()
        total += times * len(content)
        if total > most:
            raise RowError(limits.UNPACKS_TOO_FAR)
        drawings += times * sum(1 for _ in islice(_PAINTING.finditer(content), limits.PAGE_ITEMS + 1))
        if drawings > limits.PAGE_ITEMS:
            raise RowError(limits.PAGE_TOO_FULL)
        holder = stream if "/Resources" in stream else holder
        for name, count in Counter(_DRAWN.findall(content)).items():
            drawn = _named(entry(entry(holder, "/Resources"), "/XObject"), name)
            if isinstance(drawn, StreamObject) and entry(drawn, "/Subtype") == "/Form" and id(drawn) not in around:
                waiting.append((drawn, holder, times * count, around | {id(drawn)}))
    return total


def has_packed_content(page: PageObject) -> bool:
    return any(len(stream._data) > 20 for stream in _contents(page))


def _contents(page: PageObject) -> list[Any]:
    return [one for one in (entry(page, "/Contents"), *items(page, "/Contents")) if isinstance(one, StreamObject)]


def _named(objects: Any, name: bytes) -> Any:
    spelled = re.sub(rb"#([0-9a-fA-F]{2})", lambda code: bytes.fromhex(code[1].decode()), name)
    return entry(objects, spelled.decode(errors="replace"))
