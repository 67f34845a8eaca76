"""Copy a remote file, folder or pattern to local disk, where every reader can open it, and more than once."""

import glob
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from itertools import islice, takewhile
from pathlib import Path

from leakgauge.errors import InputError, NoRecordsError
from leakgauge.formats.remote.place import Place, open_place
from leakgauge.storage.run_folder import RUN_MARKER

_QUEUED = 256


def download(address: str, folder: Path, *, missing_ok: bool = False) -> Path:
    """Returns the local path or pattern that stands for the address.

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
