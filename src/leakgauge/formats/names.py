"""Matches column names as people spell them, and says which is missing without quoting the data."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping

from leakgauge.errors import InputError
from leakgauge.model.paths import fold_name

MISSING = object()

# A file without a header has data where the names should be, so only names made of these words are ever shown.
_COLUMN_WORD = re.compile(
    r"(?:id|key|no|number|row|index|uuid|text|body|message|content|comment|note|description|subject|title|summary"
    r"|review|feedback|transcript|question|answer|prompt|response|input|output|query|reply|document|doc|full|source"
    r"|raw|original|anonymized|redacted|masked|clean|ticket|case|customer|user|patient|record|name|first|last|email"
    r"|phone|address|date|time|created|updated|at|status|type|category|channel|label|language|span|entities|data"
    r"|narrative|ref|reference|dept|department|team)s?\d?"
)


def matches(columns: Collection[str], wanted: str) -> list[str]:
    """An exact match hides the looser ones."""
    exact = [column for column in columns if column == wanted]
    return exact or [column for column in columns if fold_name(column) == fold_name(wanted)]


def cell(cells: Mapping[str, object], name: str) -> object:
    """The value under a name, which may be a path such as data.text, or MISSING."""
    if name in cells:
        return cells[name]
    if len(found := matches(cells, name)) == 1:
        return cells[found[0]]
    outer, _, inner = name.partition(".")
    nested = cell(cells, outer) if inner else None
    return cell(nested, inner) if isinstance(nested, dict) else MISSING


def first_present(cells: Mapping[str, object], wanted: Iterable[str]) -> str | None:
    return next((name for name in wanted if cell(cells, name) is not MISSING), None)


def missing_column(file: str, wanted: str, columns: Collection[str], option: str) -> InputError:
    by_fold = {fold_name(column): (number, column.strip()) for number, column in enumerate(columns, 1)}
    if near := difflib.get_close_matches(fold_name(wanted), by_fold, n=1, cutoff=0.75):
        number, name = by_fold[near[0]]
        hint = f" (the nearest is {repr(name) if is_usual_column_name(name) else f'column {number}'})"
    else:
        shown = [name for _, name in by_fold.values() if is_usual_column_name(name)][:12]
        hint = f" (its columns include {', '.join(map(repr, shown))})" if shown else ""
    return InputError(f"{file} has no column {wanted!r}{hint}; name the right one with {option}.")


def is_usual_column_name(name: str) -> bool:
    return all(map(_COLUMN_WORD.fullmatch, re.split(r"[ _.-]", name.casefold())))
