"""The output folder: who may write to it, and how a model in it is replaced."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from leakgauge.detect.classifier.sources import CONFIG
from leakgauge.errors import SettingsError
from leakgauge.storage.files import private_folder

BEST_EPOCH = "best-epoch"
"""A folder inside the output, until the export replaces it. If a run is cut off, it serves as a detector."""
STATE = "training-state"
"""A folder inside the output, with all else that an unfinished run writes."""
PROGRESS = "progress.json"
LOCK = "lock"
_STAGING = "staging"


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """One run at a time. The system frees the lock of a killed process."""
    state = private_folder(out / STATE)
    try:
        held = FileLock(state / LOCK, blocking=False, mode=0o600).acquire()
    except Timeout:
        raise SettingsError(f"Another run is training into {out}; stop it, or choose another folder.") from None
    with held:
        try:
            yield
        finally:
            if not (state / PROGRESS).exists():
                shutil.rmtree(state, ignore_errors=True)


@contextmanager
def staged_model(out: Path, target: Path) -> Iterator[Path]:
    """Yield an empty folder. Its files replace those in `target` only if the block ends without an error."""
    staging = out / STATE / _STAGING
    remove(staging)
    yield private_folder(staging)
    files = sorted(staging.iterdir(), key=lambda path: path.name == CONFIG)
    for path in files:
        flush(path)
    # Without its configuration a folder does not load, so a stop between the renames cannot mix two models.
    (private_folder(target) / CONFIG).unlink(missing_ok=True)
    for path in files:
        path.replace(target / path.name)
    staging.rmdir()


def flush(path: Path) -> None:
    """Wait for the disk, so that a power cut cannot keep a rename and lose the content."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
