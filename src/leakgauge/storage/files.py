"""Owner-only folders, and files that appear whole or not at all."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from leakgauge.errors import SettingsError, describe

_HOME_ADVICE = "Set LEAKGAUGE_HOME to a folder that you can write."
_LASTING_ERRORS = (
    *(errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.EDQUOT),
    *(errno.EEXIST, errno.ENOTDIR, errno.ENOENT),
)


class FolderError(SettingsError, OSError):
    """A folder cannot be written. It is an OSError too, for the callers that can do without the folder."""


def home() -> Path:
    """Where the cache, the run history and the key are kept."""
    try:
        return Path(os.environ.get("LEAKGAUGE_HOME") or "~/.leakgauge").expanduser().absolute()
    except RuntimeError:  # as under a container's arbitrary user id
        raise FolderError(f"This user has no home folder. {_HOME_ADVICE}") from None


@contextmanager
def writing_to(folder: Path, advice: str | None = None) -> Iterator[None]:
    """Name the folder and the fix in an error. One that may pass by itself stays as it is, to be retried."""
    try:
        yield
    except OSError as error:
        if error.errno not in _LASTING_ERRORS:
            raise
        reason = "a file is in its way" if error.errno in (errno.EEXIST, errno.ENOTDIR) else describe(error)
        advice = advice or (_HOME_ADVICE if folder.is_relative_to(home()) else "Choose another folder.")
        raise FolderError(f"The folder {folder} cannot be written: {reason}. {advice}") from None


def private_folder(path: Path, advice: str | None = None) -> Path:
    """Create the folder, and any missing parent, for the owner alone. Raises FolderError if it cannot be written."""
    with writing_to(path, advice):
        for folder in (*reversed(path.parents), path):
            if not folder.is_dir():
                folder.mkdir(mode=0o700, exist_ok=True)
        if not os.access(path, os.W_OK | os.X_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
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
