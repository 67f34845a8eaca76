"""Checks that a span's offsets hold the value it quotes, and finds the likely cause when they do not."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from leakgauge.io.gold.mentions import GoldError, Mention

logger = logging.getLogger(__name__)


def check_offsets(mentions: Sequence[Mention], text: str | None) -> list[Mention]:
    """Without a text, only the order of start and end can be checked."""
    if any(one.end <= one.start for one in mentions):
        raise GoldError("has a span that does not end after its start")
    if text is None:
        return list(mentions)
    placed = []
    for number, stated in enumerate(mentions, 1):
        one = stated if offsets_fit(stated, text) else _move_to_value(stated, text)
        if one is None:
            fault = "ends past the text" if stated.value is None else "misses its own value"
            where = f"number {number}, offsets {stated.start} to {stated.end}"
            raise GoldError(f"has a span ({where}) that {fault}; {_likely_cause(stated, text)}")
        placed.append(one)
    return placed


def offsets_fit(one: Mention, text: str) -> bool:
    return one.end <= len(text) and (one.value is None or _is_same_value(text[one.start : one.end], one.value))


def _is_same_value(found: str, value: str) -> bool:
    return found == value or _normalized_words(found) == _normalized_words(value)


def _normalized_words(value: str) -> list[str]:
    """Annotation tools trim what they quote, and write its line breaks as spaces or escapes."""
    return value.replace("\\n", " ").casefold().split()


def _move_to_value(one: Mention, text: str) -> Mention | None:
    if not (one.movable and one.value and text.count(one.value) == 1):
        return None
    start = text.index(one.value)
    logger.warning("A predicted span's offsets miss its value, so it was moved from %d to %d.", one.start, start)
    return replace(one, start=start, end=start + len(one.value))


def _likely_cause(one: Mention, text: str) -> str:
    unix = text.replace("\r\n", "\n")
    readings = {
        "its offsets count UTF-16 units, not code points": _slice_of_units(text, one, "utf-16-le", 2),
        "its offsets count line ends as LF, but the text has CRLF": unix[one.start : one.end],
        "its offsets count line ends as CRLF, but the text has LF": unix.replace("\n", "\r\n")[one.start : one.end],
        "its offsets count UTF-8 bytes, not code points": _slice_of_units(text, one, "utf-8", 1),
        "its end is inclusive, but should be exclusive": text[one.start : one.end + 1],
        "its offsets count from 1, or count a byte-order mark": text[max(one.start - 1, 0) : one.end - 1],
    }
    for cause, found in readings.items():
        if one.value is not None and _is_same_value(found, one.value):
            return f"most likely {cause}"
    return "check whether the offsets count UTF-16 units or other line ends, or the text was edited after labelling"


def _slice_of_units(text: str, one: Mention, encoding: str, width: int) -> str:
    return text.encode(encoding)[one.start * width : one.end * width].decode(encoding, "replace")
