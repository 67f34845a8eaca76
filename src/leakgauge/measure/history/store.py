"""One archive for each run, so that runs never write to the same file and a damaged one costs only itself."""

import json
import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

import pandas as pd
from pydantic import ConfigDict

from leakgauge.errors import InputError, describe
from leakgauge.measure.figures.counting import COLUMNS, build_frame
from leakgauge.measure.figures.estimate import Estimate
from leakgauge.measure.figures.figure import Counts
from leakgauge.measure.metrics import RunMetrics, parse_run
from leakgauge.model.metrics import MetricsModel, Provenance
from leakgauge.storage.files import atomic_path, home, private_folder

FORMAT_VERSION = 1
_IN_RUN_FOLDER = Path("private", "history.zip")
_REQUIRED_FRAMES = ("records", "labels", "gold", "entities", "hidden", "totals")
_READ_ERRORS = (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error)

logger = logging.getLogger(__name__)


class RunHeadline(MetricsModel):
    """A line of `leakgauge history`. A trend that is not named here is a further field."""

    model_config = ConfigDict(extra="allow")

    id: str
    started_at: str
    series: str
    records: int
    entity_coverage: float | None
    verified_coverage: float | None
    f1: float | None
    hidden: float | None
    passed: bool | None
    estimate: Estimate
    k: int | None = None
    is_open: bool = False
    """It did not pass, but only for lack of evidence."""


@dataclass(frozen=True)
class StoredRun:
    metrics: RunMetrics
    counts: Counts

    @property
    def id(self) -> str:
        return self.metrics.run.id


def save_run(metrics: RunMetrics, counts: Counts, *, folder: Path | None = None) -> None:
    """Keep a run in the history, in place of any earlier attempt with its id.

    Given the run's output `folder`, keep it there instead, so that the folder is a baseline on any machine.
    """
    target = folder / _IN_RUN_FOLDER if folder else _entry_path(metrics.run.id)
    private_folder(target.parent)
    with atomic_path(target) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("run.json", json.dumps({"format_version": FORMAT_VERSION, "metrics": metrics.to_dict()}))
        for name in COLUMNS:
            with archive.open(f"{name}.arrow", "w", force_zip64=True) as member:
                counts[name].to_feather(member, compression="uncompressed")


def list_runs(series: str | None = None) -> list[RunMetrics]:
    """The metrics of each run, oldest first. An entry that cannot be read is skipped with a warning."""
    runs = []
    for path in _entries():
        try:
            with _open_entry(path) as archive:
                metrics = _read_metrics(archive)
                if series in (None, metrics.run.series):
                    runs.append((metrics.run.start_timestamp, metrics.run.id, metrics))
        except InputError as error:
            logger.warning("%s", error)
    return [metrics for *_, metrics in sorted(runs, key=lambda run: run[:2])]


def load_run(reference: str | Path) -> StoredRun:
    """Find a run by its id, the start of its id, or its output folder."""
    with _open_entry(_find(str(reference))) as archive:
        return StoredRun(_read_metrics(archive), {name: _read_frame(archive, name) for name in COLUMNS})


def trend(series: str | None) -> list[RunHeadline]:
    """The headline figures of each run, oldest first."""
    return [
        RunHeadline(
            id=metrics.run.id,
            started_at=metrics.run.started_at,
            series=metrics.run.series,
            records=metrics.records.total,
            entity_coverage=metrics.entity_coverage,
            verified_coverage=metrics.verified_coverage,
            f1=metrics.f1,
            hidden=metrics.hidden,
            passed=metrics.gates.passed,
            is_open=metrics.gates.is_open,
            estimate=metrics.estimate,
            k=metrics.risk.table.k if metrics.risk.table else None,
            **{name: share for name, share in metrics.trends.items() if name not in RunHeadline.model_fields},
        )
        for metrics in list_runs(series)
    ]


def _entry_path(run_id: str) -> Path:
    return home() / "history" / f"{quote(run_id, safe='')}.zip"


def _entries() -> list[Path]:
    return sorted((home() / "history").glob("*.zip"))


def _find(reference: str) -> Path:
    folder = Path(reference).expanduser()
    if reference and (folder / "metrics.json").is_file():
        return _find_for_folder(folder)
    exact = _entry_path(reference)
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
        entry = _entry_path(Provenance.model_validate(json.loads((folder / "metrics.json").read_bytes())).run.id)
    except _READ_ERRORS:
        raise InputError(f"{folder / 'metrics.json'} does not describe a run.") from None
    if not entry.is_file():
        raise InputError(f"The run in {folder} is not in the history, and its folder has no {_IN_RUN_FOLDER}.")
    return entry


@contextmanager
def _open_entry(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if json.loads(archive.read("run.json"))["format_version"] != FORMAT_VERSION:
                raise InputError(f"The history entry {path} was written in another version's format.")
            yield archive
    except _READ_ERRORS as error:
        raise InputError(f"The history entry {path} cannot be read: {describe(error)}.") from None


def _read_frame(archive: zipfile.ZipFile, name: str) -> pd.DataFrame:
    """An optional frame that the entry lacks is empty."""
    member = f"{name}.arrow"
    if name not in _REQUIRED_FRAMES and member not in archive.namelist():
        return build_frame(name, [])
    return pd.read_feather(BytesIO(archive.read(member)))


def _read_metrics(archive: zipfile.ZipFile) -> RunMetrics:
    return parse_run(json.loads(archive.read("run.json"))["metrics"])
