"""The corrections that a run's folder holds: those of its own review, and those that came down from earlier runs."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from leakgauge.detect.reviewed import Correction, Corrections
from leakgauge.errors import InputError
from leakgauge.review.decisions import DECISIONS, DecisionLog, Stored
from leakgauge.review.folder import read_run
from leakgauge.review.index import REVIEW_FOLDER
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.files import private_folder, write_atomically
from leakgauge.storage.run_folder import PRIVATE
from leakgauge.text.normalization import fold

_EARLIER = "earlier.json"

logger = logging.getLogger(__name__)


class _Earlier(Stored):
    format_version: Literal[1] = 1
    corrections: tuple[Correction, ...]


def load_corrections(settings: AnonymizerConfig) -> Corrections:
    """A value on the deny list stays masked, whatever a reviewer made of it."""
    corrections = []
    for folder in (Path(name).expanduser() for name in settings.corrections):
        read_run(folder)
        if not (folder / PRIVATE).is_dir():
            raise InputError(f"{folder / PRIVATE} is gone, and with it the corrections.")
        corrections += _read(folder)
    lists = settings.deny.values() if isinstance(settings.deny, dict) else [settings.deny]
    denied = {fold(value) for values in lists for value in values} if corrections else set()
    return Corrections(one for one in corrections if not (one.harmless and fold(one.value) in denied))


def hand_down(replaced: Path, used: Iterable[Correction], folder: Path) -> None:
    """A new run keeps those that it used, and those of the run whose place it takes."""
    try:
        is_carried_over = (folder / PRIVATE / REVIEW_FOLDER / DECISIONS).exists()  # and can still be undone
        corrections = Corrections([*_read(replaced, with_own=not is_carried_over), *used]).all
    except InputError as error:
        logger.warning("The earlier run's corrections are lost. %s", error)
        corrections = tuple(used)
    if corrections:
        target = private_folder(folder / PRIVATE / REVIEW_FOLDER) / _EARLIER
        write_atomically(target, _Earlier(corrections=corrections).model_dump_json().encode())


def _read(folder: Path, *, with_own: bool = True) -> list[Correction]:
    path = folder / PRIVATE / REVIEW_FOLDER / _EARLIER
    try:
        earlier = _Earlier.model_validate_json(path.read_bytes()).corrections if path.exists() else ()
        return [*earlier, *(DecisionLog(path.with_name(DECISIONS)).corrections() if with_own else ())]
    except (OSError, ValueError):
        raise InputError(f"The corrections in {path.parent} are unreadable, or from another version.") from None
