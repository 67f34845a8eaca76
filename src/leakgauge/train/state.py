"""What a stopped run resumes from. A checkpoint counts only once `progress.json` names it."""

import json
import shutil
from pathlib import Path

from pydantic import BaseModel

from leakgauge.detect.classifier.sources import CONFIG, TOKENIZER, WEIGHTS
from leakgauge.errors import SettingsError
from leakgauge.storage.files import atomic_path
from leakgauge.storage.hashing import digest_files
from leakgauge.train.fingerprint import differences
from leakgauge.train.folder import BEST_EPOCH, LOCK, PROGRESS, STATE, flush, remove, staged_model
from leakgauge.train.results import Epoch, best_of

FORMAT_VERSION = 1
_MODEL_FILES = (CONFIG, TOKENIZER, WEIGHTS)


class Progress(BaseModel):
    format_version: int = FORMAT_VERSION
    fingerprint: dict[str, str]
    step: int = 0
    tokens: int = 0
    resumed: int = 0
    epochs: list[Epoch] = []
    checkpoint_digest: str | None = None
    best_step: int | None = None
    best_digest: str | None = None


class TrainingState:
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
            if stored["format_version"] != FORMAT_VERSION:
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
