"""A text file is one record."""

from collections.abc import Iterator

from leakgauge.config.input import InputSettings
from leakgauge.core import limits
from leakgauge.errors import InputError
from leakgauge.io.table import Format, Row, RowError, Table
from leakgauge.text import encodings
from leakgauge.text.files import InputFile


def whole_text(file: InputFile) -> str:
    """In a folder, a file that cannot be read fails alone."""
    try:
        text = file.head(limits.TEXT_CHARACTERS + 1)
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

    return Table(rows, "text", ("id", "text"), is_document=True)


TEXT = Format("text", (".txt", ".text", ".md", ".log"), _open)
