"""A span as a gold file states it, and what a gold format has to provide."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, cast

from leakgauge.formats import names
from leakgauge.formats.encodings import without_surrogates
from leakgauge.formats.table import RowError

_START = ("start", "start_offset", "start_position", "begin", "BeginOffset")
_END = ("end", "end_offset", "end_position")
_LABEL = ("label", "entity_type", "labels", "type", "entity_group", "category")
_VALUE = ("value", "text", "entity_value", "span_text")
_LITERAL_CHARACTERS = 1_000_000  # Python's parser takes some hundred bytes for each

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


@dataclass(frozen=True)
class GoldFormat:
    column: str
    """The field that holds the spans."""
    read: Callable[[object], list[Mention] | None]
    """Gives None when that field holds something else, or the record is unlabelled."""
    text_columns: tuple[str, ...] = ("text",)
    is_tool_output: bool = False
    """A detector's own findings. In a file of predictions, they come before any gold that it passed through."""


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
    folded = {names.fold(str(key)): value for key, value in item.items() if value is not None}
    return next((folded[names.fold(key)] for key in keys if names.fold(key) in folded), None)


def read_offset(value: object) -> int:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 20:
        return int(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 2**53 and value == int(value):
        return int(value)
    raise GoldError("has a span whose start or end is not a whole number from 0 up")
