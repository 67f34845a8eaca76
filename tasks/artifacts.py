"""Prefect artifacts. Keys take lower-case letters, digits and dashes."""

import re
from collections.abc import Mapping, Sequence

from prefect.artifacts import create_markdown_artifact, create_table_artifact

_MARKUP = re.compile(r"[\\`*_\[\]<>|!#&~:]")


def artifact_key(*parts: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", "-".join(parts).lower()).strip("-")


def escape(value: object) -> str:
    """In markdown `<PERSON>` vanishes, and an image's address is fetched."""
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", " ".join(str(value).split()))


def markdown_table(rows: Sequence[Mapping[str, object]]) -> str:
    cells = [[escape(value) for value in line] for line in (rows[0], *(row.values() for row in rows))]
    cells.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def publish_table(key: str, rows: Sequence[Mapping[str, object]], description: str | None = None) -> None:
    create_table_artifact([dict(row) for row in rows], key=artifact_key(key), description=description)


def publish_markdown(key: str, text: str, description: str | None = None) -> None:
    """Pass each value in `text` through `escape` first."""
    create_markdown_artifact(text, key=artifact_key(key), description=description)
