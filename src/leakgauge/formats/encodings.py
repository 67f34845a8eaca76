"""Tells a file's encoding where the bytes leave no real doubt, and asks where they do."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from leakgauge.errors import InputError

MARK = "leakgauge.mark"
"""A codec error handler. It leaves a lone surrogate, which no valid file decodes to."""
UNDECODABLE = "holds bytes that are not valid in the file's encoding (see --encoding)"

_SURROGATE = re.compile("[\ud800-\udfff]")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# What other code pages look like when read as Windows-1252: unassigned bytes, whole words of accented letters,
# symbols inside a word, and accented capitals after a small letter.
_NOT_WESTERN = re.compile(
    r"\ufffd|ÿþ|[À-ÿ]{4,}|[a-z][‚ƒ„†‡ˆ‰‹˜¡¢£¤¥¦§¨©ª¯±³µ¶¸¹¼½¾¿]+[a-z]|[a-z][À-ÖØ-ÞŠŒŽŸ]|[ÃÂ][¡-¿]"
)
_SAMPLE_BYTES = 2**18


def _mark(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return "\udc80", error.end


codecs.register_error(MARK, _mark)


def is_damaged(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def without_surrogates(text: str) -> str:
    """One for one, so that offsets hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def detect(chunks: Iterator[bytes], name: str, given: str | None = None) -> str:
    head = next(chunks, b"")
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    if given in ("utf-16", "utf-32"):  # without a mark, Python needs to be told the byte order
        return f"{given}-be" if head.startswith(b"\0") else f"{given}-le"
    if known := given or _wide_encoding(head[:4096]):
        return known
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]+", head[:4096])) > max(16, len(head[:4096]) // 20):
        raise InputError(f"{name} is not a text file; if it is one, name its encoding with --encoding.")
    sample = _sample_unless_utf8(chain([head], chunks))
    return "utf-8" if sample is None else _single_byte_encoding(sample, name)


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 and UTF-32 without a mark show in the zero bytes of their ASCII characters."""
    if re.match(rb"(?s)(?:..\x00\x00){2}", head) and head[0]:
        return "utf-32-le"
    if re.match(rb"(?s)(?:\x00\x00..){2}", head) and head[3]:
        return "utf-32-be"
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(1, len(head) // 8, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _sample_unless_utf8(chunks: Iterable[bytes]) -> bytes | None:
    """The lines that are not ASCII, or None for UTF-8. A few bad bytes among good ones are damage to UTF-8."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    good = bad = 0
    sample = bytearray()
    for chunk in chunks:
        text = decoder.decode(chunk)
        if text.isascii():
            continue
        replaced = max(0, text.count("\ufffd") - chunk.count("\ufffd".encode()))
        bad += replaced
        good += len(text) - len(text.encode("ascii", "ignore")) - replaced
        if replaced:
            sample += b"".join(line for line in chunk.splitlines(keepends=True) if not line.isascii())
            del sample[_SAMPLE_BYTES:]
    unfinished = decoder.getstate()[0]
    return None if good >= bad + bool(unfinished) else bytes(sample + unfinished)


def _single_byte_encoding(sample: bytes, name: str) -> str:
    odd = sum(map(len, _NOT_WESTERN.findall(sample.decode("cp1252", "replace"))))
    beyond_ascii = len(sample) - len(sample.decode("ascii", "ignore"))
    if odd * 4 <= beyond_ascii:
        return "cp1252"
    if sum(not line.isascii() for line in sample.splitlines()) == 1:
        return "utf-8"  # one odd line says nothing about the file, and will fail alone

    from charset_normalizer import from_bytes

    guess = from_bytes(sample).best()
    hint = f" (it may be {guess.encoding})" if guess else ""
    raise InputError(f"{name} is neither UTF-8 nor Windows-1252 throughout; name its encoding with --encoding{hint}.")
