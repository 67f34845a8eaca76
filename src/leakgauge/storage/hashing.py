"""Digests that are the same in every process."""

import functools
import hashlib
import json
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

_LIBRARIES = (
    "ctranslate2",
    "faker",
    "lxml",
    "phonenumbers",
    "pillow",
    "pypdf",
    "pypdfium2",
    "python-stdnum",
    "regex",
    "seqeval",
    "tinycss2",
    "tokenizers",
)


def digest(value: object) -> str:
    """The SHA-256 of a JSON value in canonical form."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def digest_files(paths: Iterable[Path]) -> str:
    contents = []
    for path in paths:
        with path.open("rb") as file:
            contents.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(contents)


@functools.cache
def code_version() -> str:
    """Changes with any edit to the package, and with the libraries that shape its results."""
    files = Path(__file__).parents[1].rglob("*")
    sources = digest_files(sorted(path for path in files if path.suffix in (".py", ".txt", ".yaml", ".toml")))
    return digest([sources, [version(name) for name in _LIBRARIES]])
