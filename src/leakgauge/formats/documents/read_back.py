"""Reads a run's anonymized documents again, to make changes inside them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats.documents.folder import FILES
from leakgauge.formats.documents.kinds import BY_SUFFIX, read_documents, render
from leakgauge.formats.documents.wrapped import spread
from leakgauge.formats.files import find_files
from leakgauge.formats.table import RowError
from leakgauge.model.document import Edit, apply_edits
from leakgauge.storage.run_folder import PRIVATE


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
