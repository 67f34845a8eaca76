"""Fetches a remote input to local disk, and uploads a run's folder."""

import glob
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from itertools import islice, takewhile
from pathlib import Path

from leakgauge.errors import InputError, NoRecordsError
from leakgauge.formats.remote.place import Place, open_place
from leakgauge.storage.run_folder import METRICS, PRIVATE, RUN_MARKER, new_marker, read_marker

_QUEUED = 256
_FIGURES = (METRICS, "report.html")


def download(address: str, folder: Path, *, missing_ok: bool = False) -> Path:
    """Returns the local path or pattern that stands for the address. There every reader can open it, more than once.

    In object storage a folder is gone with its last file. With `missing_ok`, that raises NoRecordsError.
    """
    with open_place(address) as place:
        steps = place.path.rstrip("/").split("/")
        kind = place.kind() if "http" in place.fs.protocol or not glob.has_magic(place.path) else None
        if kind == "file":
            place.download(folder / steps[-1])
            return folder / steps[-1]
        fixed = list(takewhile(lambda step: not glob.has_magic(step), steps))
        root, pattern = Place(place.fs, "/".join(fixed)), steps[len(fixed) :]
        if fixed and not root.kind():
            # A file that is late, or a bucket that is gone, must not pass for an input whose rows were all deleted.
            is_folder = bool(pattern) or address.endswith("/")
            is_emptied = missing_ok and is_folder and _has_bucket(root)
            raise (NoRecordsError if is_emptied else InputError)(f"{address} does not exist.")
        files = _files(root, folder, (), pattern)
        with ThreadPoolExecutor(place.transfers) as pool:
            while queued := list(islice(files, _QUEUED)):
                list(pool.map(lambda pair: pair[0].download(pair[1]), queued))
    return folder.joinpath(*pattern)


def _has_bucket(place: Place) -> bool:
    steps = place.path.split("/")
    try:
        return bool(Place(place.fs, "/".join(steps[: 1 if steps[0] else 2])).kind())
    except PermissionError:  # a key that is limited to a prefix
        return True


def _files(place: Place, local: Path, steps: tuple[str, ...], pattern: Sequence[str]) -> Iterator[tuple[Place, Path]]:
    """What the readers skip is not fetched. An empty stand-in has them count it."""
    local.mkdir(exist_ok=True)
    entries = place.entries()
    if steps and RUN_MARKER in entries:
        (local / RUN_MARKER).touch()
        return
    for name, is_folder in entries.items():
        if not _may_match((*steps, name), pattern, is_folder=is_folder):
            continue
        if name.startswith(".") and is_folder:
            (local / name).mkdir()
        elif name.startswith("."):
            (local / name).touch()
        elif is_folder:
            yield from _files(place / name, local / name, (*steps, name), pattern)
        else:
            yield place / name, local / name


def _may_match(steps: Sequence[str], pattern: Sequence[str], *, is_folder: bool) -> bool:
    """Below `**` it errs towards yes. The readers apply the pattern again."""
    for number, wanted in enumerate(pattern):
        if wanted == "**":
            return is_folder or any(fnmatch(step, pattern[-1]) for step in steps[number:])
        if number == len(steps):
            return is_folder
        if not fnmatch(steps[number], wanted):
            return False
    return True


def check_remote_folder(address: str, given: str | None = None) -> None:
    """Refuse a folder that is not ours, or that holds the remote input `given`."""
    if glob.has_magic(address):
        raise InputError("The output's address must not be a pattern.")
    if given and f"{given}/".startswith(f"{address.rstrip('/')}/"):
        raise InputError(f"The output folder {address} holds the input: give --out another folder.")
    with open_place(address) as place:
        if place.kind() == "file":
            raise InputError(f"{address} is a file: give --out a folder.")
        names = place.entries()
        if RUN_MARKER not in names and any(not name.startswith(".") for name in names):
            raise InputError(f"{address} holds files that leakgauge did not write: give --out a new or empty folder.")
        _list_outputs(place, listed_outputs(place))  # shows before any work that it can be written


def upload_run(folder: Path, address: str, *, with_private: bool, with_output: bool) -> None:
    """Replace the results at the address with the local ones. As on disk, `metrics.json` goes first and comes last."""
    with open_place(str(folder)) as local:
        paths = [path for name in listed_outputs(local) for path in (folder / name, *(folder / name).rglob("*"))]
    files = [path.relative_to(folder) for path in paths if path.is_file()]
    files = [file for file in files if (with_private if _is_private(file) else with_output or _is_figures(file))]
    names = sorted({file.parts[0] for file in files})
    with open_place(address) as place:
        earlier = listed_outputs(place)
        if foreign := sorted(place.entries().keys() & {*names} - {*earlier}):
            raise InputError(f"{foreign[0]} in {address} was not written by leakgauge: move it away.")
        _list_outputs(place, sorted({*earlier, *names}))
        for path in (METRICS, *(f"{name}/{METRICS}" for name in earlier if "." not in name), *earlier):
            (place / path).remove()
        for private in {file.parts[: file.parts.index(PRIVATE) + 1] for file in filter(_is_private, files)}:
            (place / "/".join(private)).make_private_folder()

        def send(file: Path) -> None:
            (place / file.as_posix()).upload(folder / file)

        with ThreadPoolExecutor(place.transfers) as pool:
            list(pool.map(send, (file for file in files if file.name != METRICS)))
        for file in sorted((file for file in files if file.name == METRICS), key=lambda file: -len(file.parts)):
            if file == Path(METRICS):
                _list_outputs(place, names)
            send(file)


def listed_outputs(place: Place) -> list[str]:
    listed = read_marker((place / RUN_MARKER).read())
    return [name for name in place.entries() if name in listed]


def _is_private(file: Path) -> bool:
    """An audit of several outputs has a private folder in the folder of each."""
    return file.parts[0] != "anonymized" and PRIVATE in file.parts[:2]


def _is_figures(file: Path) -> bool:
    return file.parts[0] != "anonymized" and file.name in _FIGURES and len(file.parts) <= 2


def _list_outputs(place: Place, names: list[str]) -> None:
    (place / RUN_MARKER).write(new_marker(names))
