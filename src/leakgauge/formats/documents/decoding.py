"""Bytes as text, for the documents that may declare their own encoding."""

import codecs
import re
from contextlib import suppress

import webencodings

from leakgauge.formats import encodings
from leakgauge.formats.table import RowError

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Programs write the characters of the larger set under the name of the smaller.
_LARGER = {"shift_jis": "cp932", "euc_jp": "euc_jis_2004", "gbk": "gb18030", "big5": "cp950", "euc_kr": "cp949"}
# These spell every script in ASCII. Read as anything else, they pass for text in which no detector finds a name.
_SPELT_IN_ASCII = re.compile(r"(?i)utf-?7|^hz")
_ISO_2022 = re.compile(rb"\x1b\$[()*+]?[@-Q]")


def decode(content: bytes, declared: str | None, given: str | None, taken: set[str] | None = None) -> str:
    """A byte-order mark outranks the declaration, and that outranks --encoding.

    An encoding that the document does not declare is added to `taken`.
    """
    text = _decoded(content, declared, given, set() if taken is None else taken)
    if "\x1b$" in text:  # ISO 2022 amid another encoding
        raise RowError(encodings.UNDECODABLE)
    return text


def _decoded(content: bytes, declared: str | None, given: str | None, taken: set[str]) -> str:
    if content.isascii() and b"\0" not in content and _ISO_2022.search(content):
        return _from_iso_2022(content)
    if declared and not content.startswith(_MARKS):
        with suppress(LookupError, ValueError):
            return _as_declared(content, declared, given)
        if content.isascii() and _SPELT_IN_ASCII.search(declared):
            raise RowError(encodings.UNDECODABLE)
    if encoding := encodings.find_encoding(content, given):
        with suppress(UnicodeError):
            text = content.decode(encoding)
            taken.add(encoding)
            return text
    raise RowError(encodings.UNDECODABLE)


def _as_declared(content: bytes, declared: str, given: str | None) -> str:
    web = webencodings.lookup(declared)  # knows the labels that mail and browsers use
    name = web.codec_info.name if web and web.name != "replacement" else declared
    # Many a file that is labelled as Windows-1252 is UTF-8.
    likely, other = ("utf-8", given or name) if name == "cp1252" else (name, _LARGER.get(name, name))
    with suppress(UnicodeError):
        return content.decode(likely)
    return content.decode(other)


def _from_iso_2022(content: bytes) -> str:
    """Its escapes say which script follows. Windows adds characters such as ①, which JIS X 0213 took over."""
    extended = re.sub(rb"\x1b\$[@B]", b"\x1b$(Q", content).replace(b"\x1b(J", b"\x1b(B")
    attempts = [(content, "iso2022_jp_ext"), (extended, "iso2022_jp_2004"), (content, "iso2022_jp_2")]
    for data, name in [(content, "iso2022_kr")] if b"\x1b$)C" in content else attempts:
        with suppress(UnicodeError):
            if "\x0e" not in (text := data.decode(name)):  # a shift to a script that the codec does not know
                return text
    raise RowError(encodings.UNDECODABLE)
