"""Writes a run's documents, each in its own format, and reads them again to make changes inside them."""

import csv
import io
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from leakgauge.errors import InputError, StepError
from leakgauge.formats.documents.kinds import (
    BY_NAME,
    BY_SUFFIX,
    MBOX,
    PDF,
    PICTURES,
    Kind,
    read_documents,
    render,
    write_pages,
)
from leakgauge.formats.documents.readings import Readings, sheet_name
from leakgauge.formats.documents.template import SheetSource, Template, spread
from leakgauge.formats.files import InputFile, find_files
from leakgauge.formats.table import RowError
from leakgauge.model.document import Anonymized, Document, Edit, apply_edits
from leakgauge.storage.files import private_folder
from leakgauge.storage.run_folder import PRIVATE

FILES = "files.csv"
TEMPLATES = "review/templates.jsonl"
_SHEETS = "review/pages"
_LONGEST_NAME = 255  # bytes; an added suffix can take a name past it
_SAME_FORMAT = {".html": (".html", ".htm"), ".txt": (".txt", ".text", ".md", ".log")}


def write_documents(
    folder: Path,
    private: Path,
    rows: Iterable[tuple[Document, Anonymized | None]],
    sheet_of: SheetSource,
    *,
    numbered: bool,
) -> None:
    """A document that failed gets no file, as an empty one would not open."""

    def kept_sheet(name: str) -> bytes:
        (private_folder(private / _SHEETS) / name).write_bytes(sheet := sheet_of(name))
        return sheet

    writer = _Writer(folder, numbered, kept_sheet)
    private_folder((private / TEMPLATES).parent)
    with (private / FILES).open("w", encoding="utf-8", newline="") as files, (private / TEMPLATES).open("w") as kept:
        listing = csv.writer(files)
        listing.writerow(("row", "input", "output"))
        for document, output in rows:
            name = writer.write(document, output) if output and not document.error else ""
            listing.writerow((document.row, _as_cell(document.id), _as_cell(name)))
            kept.write(json.dumps(document.template) + "\n")


def stored_templates(private: Path) -> Iterator[str | None]:
    """One for each line of records.jsonl."""
    try:
        with (private / TEMPLATES).open() as lines:
            yield from map(json.loads, lines)
    except (OSError, ValueError):
        raise InputError(f"{private / TEMPLATES} is missing or damaged: use `leakgauge run --corrections`.") from None


def stored_sheet(private: Path, name: str) -> bytes:
    with suppress(OSError):
        if sheet_name(sheet := (private / _SHEETS / name).read_bytes()) == name:
            return sheet
    raise InputError(f"A page in {private / _SHEETS} is missing or damaged: use `leakgauge run --corrections`.")


def _as_cell(name: str) -> str:
    """A spreadsheet would run it."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


class _Writer:
    def __init__(self, folder: Path, numbered: bool, sheet_of: SheetSource) -> None:
        folder.mkdir(exist_ok=True)
        self._folder, self._numbered, self._sheet_of = folder, numbered, sheet_of
        self._mailbox = ("", folder)
        """The last mbox that was read, and the file that its messages go to."""

    def write(self, document: Document, output: Anonymized) -> str:
        """Returns the file's name. A PDF gives two files, and goes by that of its text."""
        if document.template is None:
            return self._append(self._new_file(document.id, document.row, ".txt"), output.text.encode())
        if output.edits is None:
            raise StepError("A rewritten text cannot be put back into its document.")
        template = Template.unpack(document.template)
        kind = BY_NAME[template.kind]
        if template.sheets:
            target = self._target(document, kind)
            with target.open("w+b") as stream:
                write_pages(stream, template, document.text, output.edits, self._sheet_of)
            if kind is not PDF:
                return target.relative_to(self._folder).as_posix()
        target = self._new_file(document.id, document.row, ".txt") if kind is PDF else self._target(document, kind)
        return self._append(target, render(template, document.text, output.edits))

    def _append(self, target: Path, content: bytes) -> str:
        with target.open("ab") as stream:
            stream.write(content)
        return target.relative_to(self._folder).as_posix()

    def _target(self, document: Document, kind: Kind) -> Path:
        if kind is not MBOX:
            own = PurePosixPath(document.id).suffix.lower()
            suffix = own if kind in PICTURES and own in kind.suffixes else kind.output_suffix
            return self._new_file(document.id, document.row, suffix)
        name = document.id.rpartition("#")[0]
        if name != self._mailbox[0]:
            self._mailbox = (name, self._new_file(name, document.row, MBOX.output_suffix))
        return self._mailbox[1]

    def _new_file(self, name: str, row: int, suffix: str) -> Path:
        if self._numbered:
            name = f"{row:06}{suffix}"
        elif PurePosixPath(name).suffix.lower() not in _SAME_FORMAT.get(suffix, (suffix,)):
            name += suffix
        target = self._folder.joinpath(*(step for step in name.split("/") if step != ".."))
        target.parent.mkdir(parents=True, exist_ok=True)
        if len(os.fsencode(target.name)) > _LONGEST_NAME:
            target = target.with_stem(os.fsencode(target.stem)[: _LONGEST_NAME - 10].decode(errors="ignore"))
        while target.exists():  # x.eml and x.eml.gz have one id
            target = target.with_stem(f"{target.stem}_")
        return target


def holds_documents(path: Path) -> bool:
    """Not so the output of `--format text`, whose files may have kept a name such as page.html."""
    private = path.parent / PRIVATE
    if path.is_dir() and private.is_dir() and not (private / FILES).exists():
        return False
    return any(file.suffix in BY_SUFFIX for file in find_files(path, None))


def write_pieces(folder: Path, pieces: Iterable[tuple[Path, bytes]]) -> None:
    for name, content in pieces:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("ab") as stream:
            stream.write(content)


def edited_documents(path: Path, edits_of: Callable[[str], Sequence[Edit]]) -> Iterator[tuple[Path, bytes]]:
    """Each file's relative path and its new content. An mbox comes in pieces, one for each message."""
    for file in find_files(path, "utf-8"):
        if not (kind := BY_SUFFIX.get(file.suffix)):
            with file.open_text() as stream:
                text = stream.read()
            yield file.relative_path, apply_edits(text, edits_of(text)).encode(errors="replace")
        elif kind in PICTURES:  # a token in pixels cannot be read back
            yield file.relative_path, file.path.read_bytes()
        else:
            yield from ((file.relative_path, piece) for piece in _edited(file, kind, edits_of))


def _edited(file: InputFile, kind: Kind, edits_of: Callable[[str], Sequence[Edit]]) -> Iterator[bytes]:
    readings = Readings(keeps_sheets=True)
    for found in read_documents(file, kind, readings, restoring=True):
        if isinstance(found, RowError):
            raise InputError(f"{file.name} {found}, so it cannot be copied whole.")
        edits = spread(found.text, edits_of(found.text))
        if found.template.sheets:
            write_pages(content := io.BytesIO(), found.template, found.text, edits, readings.sheet)
            yield content.getvalue()
        else:
            yield render(found.template, found.text, edits)
