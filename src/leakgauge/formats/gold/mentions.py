"""A span as a gold file states it, and the check that its offsets hold the value that it quotes."""

import ast
import json
import logging
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, count
from typing import Literal, cast

import regex

from leakgauge.formats.encodings import without_surrogates
from leakgauge.formats.table import RowError
from leakgauge.model.paths import fold_name

_START = ("start", "start_offset", "start_position", "begin", "BeginOffset")
_END = ("end", "end_offset", "end_position")
_LABEL = ("label", "entity_type", "labels", "type", "entity_group", "category")
_VALUE = ("value", "text", "entity_value", "span_text")
_LITERAL_CHARACTERS = 1_000_000  # Python's parser takes some hundred bytes for each
logger = logging.getLogger(__name__)
# Korean has spaces, but joins particles to a name.
_SCRIPT_WITHOUT_SPACES = regex.compile(r"[\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Line_Break=SA}]")

Unit = Literal["code points", "UTF-16 units", "graphemes"]


class GoldError(RowError):
    """Takes the end of a sentence that starts with "The gold of row 7"."""


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    label: str
    value: str | None = field(default=None, repr=False)
    needs_masking: bool = True
    score: float = 1.0
    movable: bool = False
    """If its offsets are wrong and its value occurs once in the text, it is moved there."""
    units: tuple[Unit, ...] = ("code points",)
    """What the tool's offsets may count, the usual one first."""


def parse_if_serialized(value: object) -> object:
    """Lists and objects come as JSON or as Python literals in a CSV cell."""
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):  # a warning about an escape would quote it
            return _python_literal(value.strip()) if len(value) <= _LITERAL_CHARACTERS else value
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return value


class _WithoutNumpy(ast.NodeTransformer):
    """pandas writes `array([...], dtype=object)`, `np.float64(0.9)` and `nan` for data that came from Parquet."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_numpy = re.fullmatch(r"(?:np\.)?(?:array|(?:u?int|float|str_|bool_?)\d*)", ast.unparse(node.func))
        return cast("ast.AST", self.visit(node.args[0])) if is_numpy and len(node.args) == 1 else node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(None) if node.id == "nan" else node


def _python_literal(source: str) -> object:
    """Nothing is run."""
    return ast.literal_eval(_WithoutNumpy().visit(ast.parse(source, mode="eval")))


def looks_like_a_span(item: object) -> bool:
    if isinstance(item, dict):
        return first_field(item, _START) is not None
    return isinstance(item, list | tuple) and len(item) >= 3 and isinstance(item[0], int)


def read_mention(item: object) -> Mention:
    """From [start, end, label], or from an object in any format's spelling."""
    if isinstance(item, list | tuple):
        item = dict(zip(("start", "end", "label"), item, strict=False))
    if not isinstance(item, dict):
        raise GoldError("has a span that is neither an object nor [start, end, label]")
    label, value, score = (
        first_field(item, _LABEL),
        first_field(item, _VALUE),
        first_field(item, ("score", "confidence_score")),
    )
    if isinstance(label, list) and label:
        label = label[0]
    if not isinstance(label, str | int) or not str(label).strip():
        raise GoldError("has a span without a label")
    return Mention(
        read_offset(first_field(item, _START)),
        read_offset(first_field(item, _END)),
        without_surrogates(str(label).strip()),
        without_surrogates(value) if isinstance(value, str) and value else None,
        needs_masking=first_field(item, ("identifier_type",)) not in ("NO_MASK", "OPTIONAL"),
        score=float(score) if isinstance(score, int | float) and 0 <= score <= 1 else 1.0,
    )


def first_field(item: Mapping[object, object], keys: tuple[str, ...]) -> object:
    """Parquet pads each object with the keys of the others, as nulls."""
    for key in keys:
        if item.get(key) is not None:
            return item[key]
    folded = {fold_name(str(key)): value for key, value in item.items() if value is not None}
    return next((folded[fold_name(key)] for key in keys if fold_name(key) in folded), None)


def read_offset(value: object) -> int:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 20:
        return int(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 2**53 and value == int(value):
        return int(value)
    raise GoldError("has a span whose start or end is not a whole number from 0 up")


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
