"""The output folder: who may write to it, how a model in it is replaced, and how a stopped run is resumed."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from leakgauge.detect.classifier.sources import CONFIG, TOKENIZER, WEIGHTS
from leakgauge.errors import SettingsError
from leakgauge.storage.files import atomic_path, private_folder
from leakgauge.storage.hashing import digest_files
from leakgauge.train.results import REPORT, Epoch, best_of
from leakgauge.train.settings import TrainSettings

BEST_EPOCH = "best-epoch"
"""A folder inside the output, until the export replaces it. If a run is cut off, it serves as a detector."""
STATE = "training-state"
"""A folder inside the output, with all else that an unfinished run writes."""
PROGRESS = "progress.json"
LOCK = "lock"
_STAGING = "staging"
TRAINING_TEXT = "the training text"
"""A part of a run's fingerprint."""
_FORMAT_VERSION = 1
_MODEL_FILES = (CONFIG, TOKENIZER, WEIGHTS)


def check_output(out: Path, settings: TrainSettings) -> None:
    """Training replaces an earlier run's files, and nothing else."""
    if out.resolve() == Path(settings.base).expanduser().resolve():
        raise SettingsError(f"{out} holds the model that training starts from; choose another folder.")
    if out.exists() and not out.is_dir():
        raise SettingsError(f"{out} is a file; the detector needs a folder.")
    names = {path.name for path in out.iterdir()} if out.exists() else set()
    is_ours = REPORT in names or (out / STATE / PROGRESS).is_file()
    if not is_ours and names - {BEST_EPOCH, STATE}:
        raise SettingsError(f"{out} holds files that are not a trained detector; choose an empty or new folder.")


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


class Progress(BaseModel):
    format_version: int = _FORMAT_VERSION
    fingerprint: dict[str, str]
    step: int = 0
    tokens: int = 0
    resumed: int = 0
    epochs: list[Epoch] = []
    checkpoint_digest: str | None = None
    best_step: int | None = None
    best_digest: str | None = None


class TrainingState:
    """What a stopped run resumes from. A checkpoint counts only once `progress.json` names it."""

    def __init__(self, out: Path, fingerprint: dict[str, str], *, restart: bool = False) -> None:
        """Takes up the state in `out`, if there is one. Raises SettingsError if it is not this run's, or not whole."""
        self._out = out
        self.folder = out / STATE
        self.progress = Progress(fingerprint=fingerprint)
        if restart:
            remove(self.folder / PROGRESS)
        if (self.folder / PROGRESS).exists():
            self._resume()
        self._remove_unneeded()

    @property
    def checkpoint(self) -> Path:
        """Where the Trainer saves the current step."""
        return self.folder / f"checkpoint-{self.progress.step}"

    def commit(self, epoch: Epoch | None = None) -> None:
        """Make the current step's checkpoint the one to resume from. `epoch` is the one that ended with it."""
        progress = self.progress
        self.checkpoint.chmod(0o700)
        for path in self.checkpoint.iterdir():
            path.chmod(0o600)
            flush(path)
        progress.checkpoint_digest = self._checkpoint_digest()
        if epoch:
            progress.epochs.append(epoch)
            if best_of(progress.epochs) is epoch:
                progress.best_step, progress.best_digest = progress.step, _model_digest(self.checkpoint)
        self._write_progress()
        self._copy_if_best()
        self._remove_unneeded()

    def _resume(self) -> None:
        try:
            stored = json.loads((self.folder / PROGRESS).read_bytes())
            if stored["format_version"] != _FORMAT_VERSION:
                raise self._refusal("was saved in a format that this leakgauge cannot read")
            saved = Progress.model_validate(stored)
        except (ValueError, KeyError, TypeError):
            raise self._refusal("is damaged") from None
        if changed := differences(saved.fingerprint, self.progress.fingerprint):
            raise self._refusal(f"differs from this one in {', '.join(changed)}")
        self.progress = saved
        if not self._is_whole():
            raise self._refusal("is damaged")
        self._copy_if_best()  # the stop may have come between the commit and the copy
        saved.resumed += 1
        self._write_progress()

    def _is_whole(self) -> bool:
        """The Trainer would go on without a file that it misses, such as the optimizer's."""
        progress = self.progress
        try:
            return self._checkpoint_digest() == progress.checkpoint_digest and (
                progress.best_step in (None, progress.step)
                or _model_digest(self._out / BEST_EPOCH) == progress.best_digest
            )
        except FileNotFoundError:
            return False

    def _refusal(self, reason: str) -> SettingsError:
        return SettingsError(
            f"The stopped run in {self._out} {reason}, so it is not resumed. "
            "Add --restart to discard it and start afresh, or choose another folder."
        )

    def _checkpoint_digest(self) -> str:
        return digest_files(sorted(self.checkpoint.glob("[!.]*")))

    def _write_progress(self) -> None:
        with atomic_path(self.folder / PROGRESS) as draft:
            draft.write_text(self.progress.model_dump_json(), encoding="utf-8")
            flush(draft)

    def _copy_if_best(self) -> None:
        if self.progress.best_step == self.progress.step:
            with staged_model(self._out, self._out / BEST_EPOCH) as staging:
                for name in _MODEL_FILES:
                    shutil.copy(self.checkpoint / name, staging)

    def _remove_unneeded(self) -> None:
        for path in list(self.folder.iterdir()):
            if path.name not in (LOCK, PROGRESS, self.checkpoint.name):
                remove(path)


def discard_state(out: Path) -> None:
    """After the export. The rest of the state's folder goes with the lock."""
    remove(out / STATE / PROGRESS)
    remove(out / BEST_EPOCH)


def _model_digest(folder: Path) -> str:
    return digest_files(folder / name for name in _MODEL_FILES)


def differences(saved: dict[str, str], current: dict[str, str]) -> list[str]:
    """The text follows from the other parts, so it is named only where they agree."""
    names = [name for name in saved | current if saved.get(name) != current.get(name)]
    return [name for name in names if name != TRAINING_TEXT] or names
