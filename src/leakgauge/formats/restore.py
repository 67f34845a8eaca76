"""Turn the tokens of the encrypt strategy back into their values."""

import base64
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import IO

from leakgauge.anonymize.restorer import Restorer
from leakgauge.anonymize.tokens import TokenError
from leakgauge.errors import InputError, describe
from leakgauge.formats.documents.folder import edited_documents, holds_documents, write_pieces
from leakgauge.formats.read_back import read_anonymized, read_nested
from leakgauge.formats.registry import write_stream, write_table
from leakgauge.formats.table import FOLDER_OF_TEXTS
from leakgauge.formats.values import json_line
from leakgauge.model.document import Edit
from leakgauge.storage.files import FolderError, private_folder
from leakgauge.storage.scratch import exit_on_stop_signals


@dataclass
class Restoration:
    restored: int = 0
    """How many tokens were turned back."""
    failures: dict[int, str] = field(default_factory=dict)
    """By row number, why a token there was left as it is."""


@dataclass(frozen=True)
class _Copy:
    write_draft: Callable[[IO[bytes]], None]
    write_folder: Callable[[IO[bytes]], None] | None = None
    """From the draft. None where the draft is the restored file itself."""


def restore_file(path: Path, out: Path, key: bytes, delimiter: str | None = None) -> Restoration:
    """Write a copy of a run's anonymized file or folder, with the values back in it, for the owner alone.

    A bad token stays, and costs no other its value. If not one can be restored, nothing is written.
    No file but `out` ever has both a name and a value in it, so a killed process leaves no stray copy.
    """
    result = Restoration()
    copy = (
        _copy_of_documents(path, out, key, result)
        if holds_documents(path)
        else _copy_of_rows(path, out, key, result, delimiter)
    )
    try:
        _check_target(path, out)
        folder = private_folder(out.absolute().parent, "Give --out another folder.")
        with exit_on_stop_signals(), tempfile.TemporaryFile(dir=folder) as draft:
            copy.write_draft(draft)
            if not result.restored:
                reason = next(iter(result.failures.values()), "It holds no token of the encrypt strategy.")
                raise InputError(f"Nothing in {path} could be restored. {reason}")
            draft.seek(0)
            if copy.write_folder:
                _publish_folder(draft, out, copy.write_folder)
            else:
                _publish_file(draft, out)
    except FolderError:
        raise
    except OSError as error:
        raise InputError(f"{out} cannot be written: {describe(error)}.") from None
    return result


def _copy_of_rows(path: Path, out: Path, key: bytes, result: Restoration, delimiter: str | None) -> _Copy:
    layout, rows = read_nested(path) or read_anonymized(path, delimiter)
    layout, restored = replace(layout, is_restored=True), _restore_rows(rows, key, result)
    if layout.format != FOLDER_OF_TEXTS:
        return _Copy(lambda draft: write_stream(draft, layout, restored, compress=out.suffix == ".gz"))
    return _Copy(
        lambda draft: draft.writelines(json_line(row).encode() for row in restored),
        lambda draft: write_table(out, layout, map(json.loads, draft)),
    )


def _copy_of_documents(path: Path, out: Path, key: bytes, result: Restoration) -> _Copy:
    numbers = count(1)

    def edits_of(text: str) -> list[Edit]:
        number = next(numbers)

        def note(error: TokenError) -> None:
            result.failures.setdefault(number, str(error))

        restorer = Restorer(key, note)
        edits = restorer.edits(text)
        result.restored += restorer.restored
        return edits

    pieces = edited_documents(path, edits_of)
    if not path.is_dir():
        if out.suffix == ".gz":
            raise InputError("A restored document is not compressed, so --out must not end in '.gz'.")
        return _Copy(lambda draft: draft.writelines(content for _, content in pieces))
    lines = (json_line([name.as_posix(), base64.b64encode(content).decode()]).encode() for name, content in pieces)
    return _Copy(
        lambda draft: draft.writelines(lines),
        lambda draft: write_pieces(
            out, ((Path(name), base64.b64decode(data)) for name, data in map(json.loads, draft))
        ),
    )


def _publish_file(draft: IO[bytes], out: Path) -> None:
    out.unlink(missing_ok=True)  # an earlier file may be readable by others, or be a link
    try:
        with open(out, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            shutil.copyfileobj(draft, file)
    except BaseException:
        out.unlink(missing_ok=True)
        raise


def _publish_folder(draft: IO[bytes], out: Path, write: Callable[[IO[bytes]], None]) -> None:
    private_folder(out).chmod(0o700)
    try:
        write(draft)
        for written in out.rglob("*"):
            written.chmod(0o700 if written.is_dir() else 0o600)
    except BaseException:
        shutil.rmtree(out.resolve())
        raise


def _check_target(path: Path, out: Path) -> None:
    if out.resolve().is_relative_to(path.resolve()) or (out.exists() and out.samefile(path)):
        raise InputError("--out must be neither the input nor inside it.")
    if path.is_dir():
        if not out.name or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
            raise InputError("The input is a folder, so --out must name a new or empty folder.")
    elif out.exists() and not out.is_file():
        raise InputError("The input is a file, so --out must name a file.")
    elif _format_suffix(out) != _format_suffix(path) or (out.suffix == ".gz" and path.suffix in (".xlsx", ".parquet")):
        raise InputError(f"The restored file keeps the input's format, so --out must end in '{_format_suffix(path)}'.")


def _format_suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _restore_rows(rows: Iterable[list[object]], key: bytes, result: Restoration) -> Iterator[list[object]]:
    def note(error: TokenError) -> None:
        result.failures.setdefault(number, str(error))

    restorer = Restorer(key, note)
    for number, cells in enumerate(rows, 1):  # noqa: B007 (read by `note`)
        restored = [restorer.text(cell) if isinstance(cell, str) else restorer.value(cell) for cell in cells]
        result.restored = restorer.restored
        yield restored
