"""Bytes as text, for the documents that may declare their own encoding."""

import codecs
from contextlib import suppress

import webencodings

from leakgauge.errors import InputError
from leakgauge.io.tables.table import RowError
from leakgauge.text import encodings

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode(content: bytes, declared: str | None, given: str | None) -> str:
    """A byte-order mark outranks the declaration, and that outranks --encoding."""
    if declared and not content.startswith(_MARKS):
        with suppress(LookupError, ValueError):
            web = webencodings.lookup(declared)  # knows the labels that mail and browsers use
            name = web.codec_info.name if web and web.name != "replacement" else declared
            if name != "cp1252":  # the label of many a file that is UTF-8; detection tells the two apart
                return content.decode(name)
            with suppress(UnicodeError):
                return content.decode()
            return content.decode(given or name)
    try:
        return content.decode(encodings.detect(iter([content]), "", given))
    except (InputError, UnicodeError):
        raise RowError(encodings.UNDECODABLE) from None
