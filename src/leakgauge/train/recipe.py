"""From a recipe file and the command's options to settings."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from leakgauge.errors import SettingsError
from leakgauge.settings import read_settings, validate_settings
from leakgauge.train.folder import BEST_EPOCH, PROGRESS, STATE
from leakgauge.train.results import REPORT
from leakgauge.train.settings import Corpus, TrainSettings


def read_recipe(recipe: str | None, gold: Sequence[str] = (), **options: object) -> TrainSettings:
    """Gold files join the recipe's corpora, and an option that is not None overrides the recipe's value."""
    values = read_settings(recipe) if recipe else {}
    listed = values.get("corpora") or []
    if isinstance(listed, list):
        values["corpora"] = [*listed, *({"path": Path(path).absolute()} for path in gold)]
    settings = validate_settings(TrainSettings, values | {key: one for key, one in options.items() if one is not None})
    folder = Path(recipe).parent if recipe else Path()
    return settings.model_copy(
        update={"corpora": tuple(_with_resolved_path(corpus, folder) for corpus in settings.corpora)}
    )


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


def require_training_extra() -> None:
    if not all(map(find_spec, ("accelerate", "torch", "transformers"))):
        raise SettingsError("Training needs torch and transformers: install leakgauge[train].")


def _with_resolved_path(corpus: Corpus, folder: Path) -> Corpus:
    path = folder / Path(os.path.expandvars(corpus.path)).expanduser()
    if not path.exists():
        hint = " Is its environment variable set?" if "$" in str(path) else ""
        raise SettingsError(f"The corpus {corpus.path} does not exist.{hint}")
    return corpus.model_copy(update={"path": path})
