"""One archive for each run, so that runs never write to the same file and a damaged one costs only itself."""

import json
import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from leakgauge.core.count_frames import COLUMNS, Counts
from leakgauge.core.figures import Json
from leakgauge.errors import InputError, describe
from leakgauge.io.storage.files import atomic_path, home, private_folder

FORMAT_VERSION = 1
_IN_RUN_FOLDER = Path("private", "history.zip")
_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoredRun:
    metrics: Json
    counts: Counts

    @property
    def id(self) -> str:
        return str(self.metrics["run"]["id"])


def save_run(metrics: Json, counts: Counts, *, folder: Path | None = None) -> None:
    """Keep a run in the history, in place of any earlier attempt with its id.

    Given the run's output `folder`, keep it there instead, so that the folder is a baseline on any machine.
    """
    target = folder / _IN_RUN_FOLDER if folder else _entry(str(metrics["run"]["id"]))
    private_folder(target.parent)
    with atomic_path(target) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("run.json", json.dumps({"format_version": FORMAT_VERSION, "metrics": metrics}))
        for name in COLUMNS:
            with archive.open(f"{name}.arrow", "w", force_zip64=True) as member:
                counts[name].to_feather(member, compression="uncompressed")


def list_runs(series: str | None = None) -> list[Json]:
    """The metrics of each run, oldest first. An entry that cannot be read is skipped with a warning."""
    runs = []
    for path in _entries():
        try:
            with _opened(path) as archive:
                metrics = _read_metrics(archive)
                if series in (None, metrics["run"]["series"]):
                    runs.append((started(metrics), str(metrics["run"]["id"]), metrics))
        except InputError as error:
            logger.warning("%s", error)
    return [metrics for *_, metrics in sorted(runs, key=lambda run: run[:2])]


def load_run(reference: str | Path) -> StoredRun:
    """Find a run by its id, the start of its id, or its output folder."""
    with _opened(_find(str(reference))) as archive:
        counts = {name: pd.read_feather(BytesIO(archive.read(f"{name}.arrow"))) for name in COLUMNS}
        return StoredRun(_read_metrics(archive), counts)


def trend(series: str | None) -> list[Json]:
    """One flat row of headline figures for each run, oldest first."""
    return [
        {name: metrics["run"][name] for name in ("id", "started_at", "series")}
        | {
            "records": metrics["records"]["total"],
            "entity_coverage": metrics["entity_coverage"],
            "verified_coverage": metrics["verified_coverage"],
            "f1": metrics["scores"] and metrics["scores"]["micro"]["f1"],
            "hidden": metrics["scores"] and metrics["scores"]["hidden"],
            "passed": passed(metrics),
        }
        for metrics in list_runs(series)
    ]


def passed(metrics: Json) -> bool | None:
    verdict: bool | None = (metrics.get("gates") or {}).get("passed")
    return verdict


def started(metrics: Json) -> float:
    return datetime.fromisoformat(metrics["run"]["started_at"]).timestamp()


def _entry(run_id: str) -> Path:
    return home() / "history" / f"{quote(run_id, safe='')}.zip"


def _entries() -> list[Path]:
    return sorted((home() / "history").glob("*.zip"))


def _find(reference: str) -> Path:
    folder = Path(reference).expanduser()
    if reference and (folder / "metrics.json").is_file():
        return _find_for_folder(folder)
    exact = _entry(reference)
    matches = [path for path in _entries() if reference and path.stem.startswith(exact.stem)]
    if exact in matches:
        return exact
    if len(matches) > 1:
        raise InputError(f"{len(matches)} runs have an id that starts with '{reference}'. Give more of the id.")
    if not matches:
        raise InputError(f"'{reference}' is neither a run's folder nor an id that `leakgauge history` lists.")
    return matches[0]


def _find_for_folder(folder: Path) -> Path:
    if (folder / _IN_RUN_FOLDER).is_file():
        return folder / _IN_RUN_FOLDER
    try:
        entry = _entry(str(json.loads((folder / "metrics.json").read_bytes())["run"]["id"]))
    except _DAMAGE:
        raise InputError(f"{folder / 'metrics.json'} does not describe a run.") from None
    if not entry.is_file():
        raise InputError(f"The run in {folder} is not in the history, and its folder has no {_IN_RUN_FOLDER}.")
    return entry


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if json.loads(archive.read("run.json"))["format_version"] != FORMAT_VERSION:
                raise InputError(f"The history entry {path} was written in another version's format.")
            yield archive
    except _DAMAGE as error:
        raise InputError(f"The history entry {path} cannot be read: {describe(error)}.") from None


def _read_metrics(archive: zipfile.ZipFile) -> Json:
    metrics: Json = json.loads(archive.read("run.json"))["metrics"]
    return metrics
