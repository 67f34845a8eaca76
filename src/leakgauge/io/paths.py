"""Finds the files that a path, a folder or a pattern stands for."""

import glob
import os
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from leakgauge.errors import InputError, describe
from leakgauge.text.files import InputFile

RUN_MARKER = ".leakgauge-run"


def find_files(given: str | Path, encoding: str | None) -> list[InputFile]:
    """In name order, with numbers in names compared as numbers."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if not str(given).strip():
        raise InputError("The input's path is empty.")
    try:
        if path.is_file():
            return [InputFile(path, str(given), encoding)]
        root, found = _search(path, str(given))
    except OSError as error:
        raise InputError(f"{given} cannot be read: {describe(error)}.") from None
    if not found:
        raise InputError(f"There are no files to read in {given}.")
    return [
        InputFile(file, f"File {number} (in name order) of {given}", encoding, root, number)
        for number, file in enumerate(sorted(found, key=_natural_order), 1)
    ]


def _search(path: Path, name: str) -> tuple[Path, set[Path]]:
    if path.is_dir():
        return path, set(_walk(path))
    if path.exists():
        raise InputError(f"{name} is a pipe or a device; save the data to a file, as it is read more than once.")
    if not glob.has_magic(str(path)):
        raise InputError(f"{name} does not exist.")
    root = Path(*takewhile(lambda part: not glob.has_magic(part), path.parts))
    found: set[Path] = set()
    for match in map(Path, glob.iglob(str(path), recursive=True)):  # noqa: PTH207 (Path.glob matches hidden files)
        steps = [match, *match.parents][: len(match.parts) - len(root.parts)]
        if not any(map(_is_skipped, steps)):
            found.update(_walk(match) if match.is_dir() else [match] if match.is_file() else [])
    return root, found


def _walk(folder: Path) -> Iterator[Path]:
    for entry in folder.iterdir():
        if _is_skipped(entry):
            continue
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not entry.is_symlink():
            yield from _walk(entry)


def _is_skipped(path: Path) -> bool:
    """Hidden files, the lock files of Office, and our own results."""
    hidden = path.name.startswith((".", "~$")) and path.name != ".."
    return hidden or (path.is_dir() and (path / RUN_MARKER).exists())


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix()), path.as_posix()
