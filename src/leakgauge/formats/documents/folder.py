"""Writes a run's documents, each in its own format, and reads them again to make changes inside them."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from leakgauge.errors import InputError, StepError
from leakgauge.formats.documents.kinds import BY_NAME, BY_SUFFIX, MBOX, read_documents, render
from leakgauge.formats.documents.template import Template, spread
from leakgauge.formats.files import find_files
from leakgauge.formats.table import RowError
from leakgauge.model.document import Anonymized, Document, Edit, apply_edits
from leakgauge.storage.files import private_folder
from leakgauge.storage.run_folder import PRIVATE

FILES = "files.csv"
TEMPLATES = "review/templates.jsonl"
_SAME_FORMAT = {".html": (".html", ".htm"), ".txt": (".txt", ".text", ".md", ".log")}


def write_documents(
    folder: Path, private: Path, rows: Iterable[tuple[Document, Anonymized | None]], *, numbered: bool
) -> None:
    """A document that failed gets no file, as an empty one would not open."""
    writer = _Writer(folder, numbered)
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


def _as_cell(name: str) -> str:
    """A spreadsheet would run it."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


class _Writer:
    def __init__(self, folder: Path, numbered: bool) -> None:
        folder.mkdir(exist_ok=True)
        self._folder, self._numbered = folder, numbered
        self._mailbox = ("", folder)
        """The last mbox that was read, and the file that its messages go to."""

    def write(self, document: Document, output: Anonymized) -> str:
        if document.template is None:
            target, content = self._new_file(document.id, document.row, ".txt"), output.text.encode()
        else:
            if output.edits is None:
                raise StepError("A rewritten text cannot be put back into its document.")
            template = Template.unpack(document.template)
            target, content = self._target(document, template.kind), render(template, document.text, output.edits)
        with target.open("ab") as stream:
            stream.write(content)
        return target.relative_to(self._folder).as_posix()

    def _target(self, document: Document, kind: str) -> Path:
        if kind != MBOX.name:
            return self._new_file(document.id, document.row, BY_NAME[kind].output_suffix)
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
        if file.suffix not in BY_SUFFIX:
            with file.open_text() as stream:
                text = stream.read()
            yield file.relative_path, apply_edits(text, edits_of(text)).encode(errors="replace")
            continue
        for found in read_documents(file, BY_SUFFIX[file.suffix], restoring=True):
            if isinstance(found, RowError):
                raise InputError(f"{file.name} {found}, so it cannot be copied whole.")
            edits = spread(found.text, edits_of(found.text))
            yield file.relative_path, render(found.template, found.text, edits)
