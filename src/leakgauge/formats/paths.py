"""Finds the files that a path, a folder or a pattern stands for."""

import glob
import os
import re
from collections import Counter, deque
from fnmatch import fnmatch
from itertools import takewhile
from pathlib import Path

from leakgauge.errors import InputError, NoRecordsError, describe
from leakgauge.formats.files import InputFile
from leakgauge.formats.tables.skipped import Skip
from leakgauge.storage.run_folder import RUN_MARKER

_EVERYTHING = ("*",)

_Pattern = tuple[str, ...]


def find_files(given: str | Path, encoding: str | None, skipped: Counter[Skip] | None = None) -> list[InputFile]:
    """In name order, with numbers in names compared as numbers. What is passed over is counted in `skipped`."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if not str(given).strip():
        raise InputError("The input's path is empty.")
    try:
        if path.is_file():
            return [InputFile(path, str(given), encoding)]
        root, pattern = _split_pattern(path, str(given))
        search = _Search()
        if root.is_dir():
            search.run(root, pattern)
    except OSError as error:
        raise InputError(f"{given} cannot be read: {describe(error)}.") from None
    if skipped is not None:
        skipped.update(search.skipped.values())
    if not search.files:
        raise NoRecordsError(f"There are no files to read in {given}.")
    return [
        InputFile(file, f"File {number} (in name order) of {given}", encoding, root, number)
        for number, file in enumerate(sorted(search.files, key=_natural_order), 1)
    ]


def _split_pattern(path: Path, name: str) -> tuple[Path, _Pattern]:
    """The folder to search, and the steps below it."""
    if path.is_dir():
        return path, ()
    if path.exists():
        raise InputError(f"{name} is a pipe or a device; save the data to a file, as it is read more than once.")
    if not glob.has_magic(str(path)):
        raise InputError(f"{name} does not exist.")
    root = Path(*takewhile(lambda part: not glob.has_magic(part), path.parts))
    return root, path.parts[len(root.parts) :]


class _Search:
    """Follows links to folders, and reads each folder once. The glob module would follow a loop of links."""

    def __init__(self) -> None:
        self.files: set[Path] = set()
        self.skipped: dict[Path, Skip] = {}
        self._entered: dict[Path, Path] = {}
        """For each real folder, the path by which it was reached."""
        self._searched: set[tuple[Path, _Pattern]] = set()
        self._waiting: deque[tuple[Path, _Pattern]] = deque()

    def run(self, root: Path, pattern: _Pattern) -> None:
        self._waiting.append((root, pattern))
        while self._waiting:
            folder, pattern = step = self._waiting.popleft()
            if step not in self._searched and self._enter(folder):
                self._searched.add(step)
                self._match(folder, pattern or _EVERYTHING)

    def _match(self, folder: Path, pattern: _Pattern) -> None:
        first, rest = pattern[0], pattern[1:]
        if first == "**":
            self._match(folder, rest or ("*",))
        if glob.has_magic(first):
            entries = sorted(entry for entry in folder.iterdir() if fnmatch(entry.name, first))
        else:
            entries = [folder / first] if os.path.lexists(folder / first) else []
        for entry in entries:
            if entry.is_dir() or not (rest or first == "**"):
                self._add(entry, pattern if first == "**" else rest)

    def _add(self, path: Path, pattern: _Pattern) -> None:
        if reason := _reason_to_skip(path):
            self.skipped[path] = reason
        elif path.is_file():
            self.files.add(path)
        elif path.is_symlink():  # last, so that a folder goes by its own name where it has one
            self._waiting.append((path, pattern))
        else:
            self._waiting.appendleft((path, pattern))

    def _enter(self, folder: Path) -> bool:
        """A link upwards would bring in files from outside the input."""
        real = folder.resolve()
        is_inner_link = bool(self._entered) and folder.is_symlink()
        leads_up = is_inner_link and real in (*next(iter(self._entered)).parents, *folder.parent.resolve().parents)
        if leads_up or self._entered.setdefault(real, folder) != folder:
            self.skipped[folder] = Skip.REPEATED_FOLDER
            return False
        return True


def _reason_to_skip(path: Path) -> Skip | None:
    if path.name.startswith((".", "~$")) and path.name != "..":
        return Skip.HIDDEN_FOLDER if path.is_dir() else Skip.HIDDEN_FILE
    if path.is_dir():
        return Skip.RUN_FOLDER if (path / RUN_MARKER).exists() else None
    return None if path.is_file() else Skip.NOT_A_FILE


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix()), path.as_posix()
