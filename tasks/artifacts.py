"""Prefect artifacts. Keys take lower-case letters, digits and dashes."""

import re
from collections.abc import Mapping, Sequence

from prefect.artifacts import create_markdown_artifact, create_table_artifact

from leakgauge.tasks.guard import in_form_terms

_MARKUP = re.compile(r"[\\`*_\[\]<>|!#&~]")
# What would change a whole cell's look, or make a link of it. An underscore within a word does not.
_ACTIVE_IN_CELL = re.compile(
    r"[\\`*\[<~]|&#?\w+;|(?<![^\W_])_|_(?![^\W_])|://|www\.|\w@\w|^(?:[#>]|[-+=]+(?: |$)|\d+[.)] )"
)


def artifact_key(*parts: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", "-".join(parts).lower()).strip("-")


def escape(value: object) -> str:
    """In markdown `<PERSON>` vanishes, and an image's address is fetched. V1 would print `&#60;` as it is."""
    return _MARKUP.sub(r"\\\g<0>", _one_line(value))


def escape_cell(value: object) -> object:
    """The V1 UI reads a table's cells as markdown, and V2 as plain text. A code span is legible in both."""
    if not isinstance(value, str):
        return value
    text = _one_line(value)
    if not _ACTIVE_IN_CELL.search(text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _one_line(value: object) -> str:
    return " ".join(in_form_terms(str(value)).split())


def markdown_table(rows: Sequence[Mapping[str, object]]) -> str:
    cells = [[escape(value) for value in line] for line in (rows[0], *(row.values() for row in rows))]
    cells.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def publish_table(key: str, rows: Sequence[Mapping[str, object]], description: str | None = None) -> None:
    cells = [{name: escape_cell(value) for name, value in row.items()} for row in rows]
    create_table_artifact(cells, key=artifact_key(key), description=description)


def publish_markdown(key: str, text: str, description: str | None = None) -> None:
    """Pass each value in `text` through `escape` first."""
    create_markdown_artifact(text, key=artifact_key(key), description=description)
