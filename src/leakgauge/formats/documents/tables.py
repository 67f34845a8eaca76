"""Documents as tables of one row each. Unlike tables, they may be of several formats in one folder."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from leakgauge.errors import InputError
from leakgauge.formats.documents.kinds import BY_NAME, BY_SUFFIX, MBOX, Kind, read_documents
from leakgauge.formats.files import InputFile
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import DOCUMENTS, Row, RowError, Table
from leakgauge.formats.text import TEXT

NAMES = (DOCUMENTS, *BY_NAME)
SUFFIXES = tuple(BY_SUFFIX)


def kind_named(name: str) -> str | None:
    """One of NAMES, for a --format that stands for documents."""
    spelled = name.strip().lower().lstrip(".")
    return spelled if spelled == DOCUMENTS else kind.name if (kind := BY_SUFFIX.get(f".{spelled}")) else None


def open_documents(files: Sequence[InputFile], name: str, settings: InputSettings) -> list[tuple[InputFile, Table]]:
    """`name` is one of NAMES. A format that no file's name has is taken to be that of them all."""
    if name in BY_NAME:
        named = [file for file in files if BY_SUFFIX.get(file.suffix) is BY_NAME[name]]
        return [(file, _open(file, BY_NAME[name])) for file in named or files]
    tables = []
    for file in files:
        if file.suffix in BY_SUFFIX:
            tables.append((file, _open(file, BY_SUFFIX[file.suffix])))
        elif file.suffix in TEXT.suffixes:
            tables.append((file, replace(TEXT.open(file, settings), output=DOCUMENTS)))
    if not tables:
        raise InputError(f"The input holds no documents ({', '.join(SUFFIXES)}).")
    return tables


def _open(file: InputFile, kind: Kind) -> Table:
    known: list[Counter[Skip]] | None = None

    def rows() -> Iterator[Row]:
        nonlocal known
        name, skipped = file.relative_path.as_posix(), list[Counter[Skip]]()
        for number, found in enumerate(read_documents(file, kind), 1):
            place, row_id = (f"Message {number}", f"{name}#{number}") if kind is MBOX else ("The document", name)
            if isinstance(found, RowError):
                skipped.append(Counter())
                yield Row(place, {"id": row_id}, str(found))
            else:
                skipped.append(found.skipped)
                cells = {"id": row_id, "text": found.text}
                yield Row(place, cells, marked=found.marked, template=found.template.pack())
        known = skipped

    def skipped_by_row() -> list[Counter[Skip]]:
        if known is None:
            deque(rows(), maxlen=0)
        return known or []

    def count_skipped() -> Counter[Skip]:
        return sum(skipped_by_row(), Counter[Skip]()) if skipped_by_row() else Counter([Skip.EMPTY_FILE])

    return Table(
        rows, DOCUMENTS, ("id", "text"), is_document=True, count_skipped=count_skipped, skipped_by_row=skipped_by_row
    )
