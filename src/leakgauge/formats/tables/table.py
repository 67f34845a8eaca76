"""What every file format hands over: named columns, and rows that can fail alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from leakgauge.formats.files import InputFile
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.tables.doubts import Doubt
from leakgauge.formats.tables.layout import Layout
from leakgauge.formats.tables.skipped import Skip
from leakgauge.model.spans import Span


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
    arrow_schema: Callable[[tuple[str, ...]], str] | None = None
    is_array: bool = True
    """False for a .json file that is one object, and goes back as one."""
    is_document: bool = False
    """The file is one record, and its name is the id."""
    companions: tuple[Path, ...] = ()
    """Other files that the rows are read from."""
    count_skipped: Callable[[], Counter[Skip]] = Counter
    """What the file holds besides its rows. May read it through."""
    skipped_by_row: Callable[[], Sequence[Counter[Skip]]] | None = None
    """Of documents, which are slow to read: known without reading them again, once the rows have been read."""
    count_doubts: Callable[[], Counter[Doubt]] = Counter
    """What could be read in another way. May read the file through."""


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    open: Callable[[InputFile, InputSettings], Table]
    recognizes: Callable[[InputFile, InputSettings], bool] | None = None
    """Tells the format by content, for a file whose name does not."""
    write: Callable[[IO[bytes], Layout, Iterable[list[object]]], None] | None = None
    """Takes the values of `layout.columns`. None where the tables name another format as their `output`."""
