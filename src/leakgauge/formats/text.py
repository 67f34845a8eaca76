"""A text file is one record."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from leakgauge.errors import InputChangedError, InputError
from leakgauge.formats import encodings
from leakgauge.formats.files import InputFile
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import Format, Layout, Row, RowError, Table
from leakgauge.formats.values import cell_text
from leakgauge.model import limits


def whole_text(file: InputFile) -> str:
    """In a folder, a file that cannot be read fails alone."""
    try:
        text = file.head(limits.TEXT_CHARACTERS + 1)
    except InputChangedError:
        if not file.root:
            raise
        raise RowError("changed while it was being read") from None
    except InputError:
        if not file.root:
            raise
        raise RowError("cannot be opened, or is not in a known encoding (see --encoding)") from None
    if len(text) > limits.TEXT_CHARACTERS:
        raise RowError(limits.too_long(limits.TEXT_CHARACTERS))
    if encodings.is_damaged(text):
        raise RowError(encodings.UNDECODABLE)
    return text


def _open(file: InputFile, settings: InputSettings) -> Table:
    def rows() -> Iterator[Row]:
        cells = {"id": file.relative_path.as_posix()}
        try:
            row = Row("The text", cells | {"text": whole_text(file)})
        except RowError as error:
            row = Row("The text", cells, str(error))
        yield row

    return Table(rows, "text", ("id", "text"), is_document=True, warnings=file.encoding_warnings)


def _write(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]]) -> None:
    stream.writelines(cell_text(row[1]).encode() for row in rows)


def write_folder(path: Path, layout: Layout, rows: Iterable[list[object]]) -> None:
    """A file for each record, named by its row number unless the ids were asked for."""
    path.mkdir(exist_ok=True)
    for row in rows:
        name = f"{row[0]:06}.txt" if layout.numbered else str(row[0])
        target = path.joinpath(*(step for step in name.split("/") if step != ".."))
        target.parent.mkdir(parents=True, exist_ok=True)
        while target.exists():  # x.txt and x.txt.gz have one id
            target = target.with_stem(f"{target.stem}_")
        with target.open("wb") as stream:
            _write(stream, layout, [row])


TEXT = Format("text", (".txt", ".text", ".md", ".log"), _open, write=_write)
