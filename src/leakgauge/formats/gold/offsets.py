"""Checks that a span's offsets hold the value it quotes, and finds the likely cause when they do not."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, chain, count

import regex

from leakgauge.formats.gold.mentions import GoldError, Mention, Unit

logger = logging.getLogger(__name__)
# Korean has spaces, but joins particles to a name.
_SCRIPT_WITHOUT_SPACES = regex.compile(r"[\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Line_Break=SA}]")


def check_offsets(mentions: Sequence[Mention], text: str | None) -> list[Mention]:
    """Without a text, only the order of start and end can be checked."""
    if any(one.end <= one.start for one in mentions):
        raise GoldError("has a span that does not end after its start")
    if text is None:
        return list(mentions)
    placed = []
    for number, stated in enumerate(_in_code_points(mentions, text), 1):
        one = stated if offsets_fit(stated, text) else _move_to_value(stated, text)
        if one is None:  # the offsets are not quoted: in a mis-shaped file, they are any number
            fault = "ends past the text" if stated.value is None else "misses its own value"
            raise GoldError(f"has a span (number {number}) that {fault}; {_likely_cause(stated, text)}")
        placed.append(one)
    return placed


def _in_code_points(mentions: Sequence[Mention], text: str) -> Sequence[Mention]:
    """By the tool's usual unit, unless another of its units fits the values, or the edges of words, better."""
    if not mentions or mentions[0].units == ("code points",):
        return mentions
    readings = [_converted(mentions, text, unit) for unit in mentions[0].units]
    fitting = [one for one in readings if one and all(offsets_fit(span, text) for span in one)]
    return min(fitting, key=lambda one: _flaws(one, text), default=mentions)


def _converted(mentions: Sequence[Mention], text: str, unit: Unit) -> Sequence[Mention] | None:
    """None if an offset lies past the text or inside a character."""
    if unit == "code points" or (text.isascii() and "\r\n" not in text):
        return mentions
    pairs: Iterable[tuple[int, int]]
    if unit == "graphemes":
        pairs = enumerate(chain([0], (grapheme.end() for grapheme in regex.finditer(r"\X", text))))
    else:
        pairs = zip(accumulate((1 + (one > "\uffff") for one in text), initial=0), count())
    wanted = {offset for one in mentions for offset in (one.start, one.end)}
    places = {offset: place for offset, place in pairs if offset in wanted}
    if len(places) < len(wanted):
        return None
    return [replace(one, start=places[one.start], end=places[one.end]) for one in mentions]


def _flaws(mentions: Sequence[Mention], text: str) -> tuple[bool, bool, bool]:
    """The gravest first. In a script without spaces, a span that ends between two letters may well be right."""
    edges = [text[at - 1 : at + 1] for one in mentions for at in (one.start, one.end) if 0 < at < len(text)]
    inside_words = [pair for pair in edges if pair.isalnum()]
    values = (text[one.start : one.end] for one in mentions)
    return (
        any(not _SCRIPT_WITHOUT_SPACES.search(pair) for pair in inside_words),
        any(value != value.strip() for value in values),
        bool(inside_words),
    )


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
    logger.warning("A predicted span's offsets miss its value, so it was moved to %d.", start)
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
