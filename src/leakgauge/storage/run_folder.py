"""A run's output folder. Results appear in it together, and `metrics.json` last of all."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from leakgauge.errors import InputError
from leakgauge.model.metrics import Provenance
from leakgauge.storage.files import private_folder, write_atomically

FORMAT_VERSION = 1
METRICS = "metrics.json"
PRIVATE = "private"
RECORDS = "records.jsonl"
ALLOW_LIST = "allow.yaml"
ERRORS = "errors.jsonl"
RUN_MARKER = ".leakgauge-run"
LOCK = ".leakgauge-lock"
_OWN_PREFIX = ".leakgauge-"
_STAGING = ".leakgauge-unfinished"


def check_run_folder(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse a folder that holds an input, that is not ours, or that cannot be written."""
    resolved = out.resolve()
    if any(path.resolve().is_relative_to(resolved) for path in inputs):
        raise InputError(f"The output folder {out} holds the input: give --out another folder.")
    existing = next(folder for folder in (resolved, *resolved.parents) if folder.exists())
    if not existing.is_dir():
        raise InputError(f"{existing} is a file: give --out a folder.")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"The folder {existing} cannot be written: give --out another folder.")
    if existing == resolved and not (out / RUN_MARKER).is_file() and any(map(_is_foreign, out.iterdir())):
        raise InputError(f"The folder {out} holds files that leakgauge did not write: give --out a new or empty one.")


@contextmanager
def run_folder(out: Path, inputs: Iterable[Path]) -> Iterator[Path]:
    """Yield a staging folder. What it holds replaces the earlier results only if the block ends without an error."""
    check_run_folder(out, inputs)
    out.mkdir(parents=True, exist_ok=True)
    staging = out / _STAGING
    with FileLock(out / LOCK):
        earlier = _listed_outputs(out)
        _list_outputs(out, earlier)
        _remove(staging)
        try:
            private_folder(staging / PRIVATE)
            yield staging
            _move_in(staging, out, earlier)
        finally:
            _remove(staging)


def write_metrics(folder: Path, metrics: Provenance) -> None:
    content = json.dumps(metrics.to_dict(), indent=2, allow_nan=False) + "\n"
    write_atomically(folder / METRICS, content.encode(), private=False)


def remove_private(out: Path) -> None:
    """An audit of several outputs has one in the folder of each."""
    for folder in (out, *(out / name for name in _listed_outputs(out) if (out / name / METRICS).is_file())):
        _remove(folder / PRIVATE)


def _move_in(staging: Path, out: Path, earlier: list[str]) -> None:
    names = sorted((path.name for path in staging.iterdir()), key=lambda name: name == METRICS)
    if foreign := [name for name in names if name not in earlier and (out / name).exists()]:
        raise InputError(f"{out / foreign[0]} was not written by leakgauge: move it, or give --out another folder.")
    _list_outputs(out, sorted({*earlier, *names}))
    for name in (METRICS, *earlier):
        _remove(out / name)
    for name in names:
        (staging / name).replace(out / name)
    _list_outputs(out, names)


def read_marker(content: bytes | None) -> list[str]:
    """The names that a run wrote into its folder. This is where a marker is upgraded; so far it has one format."""
    try:
        return list(json.loads(content or b"")["outputs"])
    except (ValueError, KeyError, TypeError):
        return []


def new_marker(names: list[str]) -> bytes:
    return json.dumps({"format_version": FORMAT_VERSION, "outputs": names}).encode()


def _listed_outputs(out: Path) -> list[str]:
    marker = out / RUN_MARKER
    listed = read_marker(marker.read_bytes()) if marker.exists() else []
    return [path.name for path in out.iterdir() if path.name in listed]


def _list_outputs(out: Path, names: list[str]) -> None:
    write_atomically(out / RUN_MARKER, new_marker(names), private=False)


def _is_foreign(path: Path) -> bool:
    return _OWN_PREFIX not in path.name and path.name != ".DS_Store"


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
