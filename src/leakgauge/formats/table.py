"""What every file format hands over, and what its writer is given."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO

from leakgauge.formats.files import InputFile
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Reading, Skip
from leakgauge.model.document import JSON_COLUMN
from leakgauge.model.spans import Span

FOLDER_OF_TEXTS = "texts"
DOCUMENTS = "documents"


@dataclass(frozen=True)
class Layout:
    """Holds column names, and nothing from the rows."""

    format: str = "jsonl"
    """The name of a format that has a writer, FOLDER_OF_TEXTS or DOCUMENTS."""
    suffix: str = ".jsonl"
    """Ends in .gz when the input was compressed, and is empty for a folder."""
    id_column: str = "id"
    text_columns: tuple[str, ...] = ("text",)
    keep: tuple[str, ...] = ()
    delimiter: str = ","
    byte_order_mark: bool = False
    """Excel needs one to read UTF-8, so CSV that did not come as plain UTF-8 goes back with one."""
    integer_ids: bool = False
    numbered: bool = False
    """Row numbers stand in for the ids, which are file names and so may be people's names."""
    ids_are_named: bool = False
    """The user asked for this id column, so it is published whatever it gives away."""
    date_columns: tuple[str, ...] = ()
    """Kept columns whose dates travel as ISO text."""
    arrow_schema: str = ""
    """The types of a Parquet file's id and kept columns, in base64."""
    nested: bool = False
    """Each row is one JSON value. `id_column` is then empty where the rows get no id."""
    is_array: bool = True
    typed: tuple[str, ...] = ()
    """The columns whose cells are replaced whole. The id column may be one."""
    order: tuple[str, ...] = ()
    """The columns after the id. Without it the texts come first, and then the kept columns."""
    is_restored: bool = False
    """The cells are the input's own again, so none is guarded against running as a formula."""

    @property
    def columns(self) -> tuple[str, ...]:
        if self.nested:
            return (JSON_COLUMN,)
        return (self.id_column, *(self.order or (*self.text_columns, *self.keep)))

    @property
    def publishes_ids(self) -> bool:
        """In a column of their own, and by no strategy."""
        return not (self.numbered or self.id_column in self.typed)


class RowError(Exception):
    """One row is unusable. Takes the end of a sentence that starts with the row's place."""


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """Where a person would look for it, as in "Line 7"."""
    cells: Mapping[str, object] = field(default_factory=dict, repr=False)
    problem: str | None = None
    """As in "is not valid JSON"."""
    marked: tuple[Span, ...] = ()
    template: str | None = field(default=None, repr=False)
    """A document has these two. They go into its record."""


@dataclass(frozen=True)
class Table:
    rows: Callable[[], Iterator[Row]]
    """Streams the rows from the start each time it is called."""
    output: str
    """The format of the anonymized file."""
    columns: tuple[str, ...] | None = None
    """None where each row names its own, as in JSON."""
    header_is_sure: bool = True
    """False when no row above the data names the text column, so that the columns are a guess."""
    delimiter: str = ","
    byte_order_mark: bool = False
    arrow_schema: Callable[[tuple[str, ...]], str] = lambda columns: ""
    """For `Layout.arrow_schema`."""
    is_array: bool = True
    """False for a .json file that is one object, and goes back as one."""
    is_document: bool = False
    """The file is one record, and its name is the id."""
    companions: tuple[InputFile, ...] = ()
    """Other files that the rows are read from."""
    count_skipped: Callable[[], Counter[Skip]] = Counter
    """What the file holds besides its rows. May read it through."""
    skipped_in_row: Callable[[Row], Counter[Skip]] | None = None
    """What a row holds besides its record."""
    may_be_malformed: bool = False
    """A late row may get the whole file refused, so it is read through before any of it is processed."""
    readings: Callable[[], Sequence[Reading]] | None = None
    """One for each row of documents, which are slow to read. They are known once the rows have been read."""
    warnings: Callable[[], list[str]] = list
    """On how the file is read. Each has a place for the number of files that it applies to."""


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    open: Callable[[InputFile, InputSettings], Table]
    recognizes: Callable[[InputFile, InputSettings], bool] | None = None
    """Tells the format by content, for a file whose name does not."""
    write: Callable[[IO[bytes], Layout, Iterable[list[object]]], None] | None = None
    """Takes the values of `layout.columns`. None where the tables name another format as their `output`."""
