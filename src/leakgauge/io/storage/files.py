"""Owner-only folders, and files that appear whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def home() -> Path:
    """Where the cache, the run history and the key are kept."""
    return Path(os.environ.get("LEAKGAUGE_HOME") or "~/.leakgauge").expanduser().absolute()


def private_folder(path: Path) -> Path:
    """Create the folder, and any missing parent, for the owner alone."""
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


@contextmanager
def atomic_path(target: Path, *, private: bool = True) -> Iterator[Path]:
    """Yield an empty file to fill. It replaces `target` only if the block ends without an error."""
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex}.part")
    draft.touch(mode=0o600 if private else 0o666)
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(target: Path, content: bytes, *, private: bool = True) -> None:
    with atomic_path(target, private=private) as draft:
        draft.write_bytes(content)
