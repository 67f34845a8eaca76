"""Opens a file, a folder or a pattern as one stream of records."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from pathlib import Path

from leakgauge.errors import InputError, NoRecordsError
from leakgauge.formats import gold, names
from leakgauge.formats.files import InputFile
from leakgauge.formats.gold.labels import LabelNames, declared_labels
from leakgauge.formats.records.columns import Columns, choose_columns
from leakgauge.formats.records.left_out import LeftOut
from leakgauge.formats.records.published import check_published
from leakgauge.formats.records.rows import read_known_values, read_records, with_safe_labels
from leakgauge.formats.registry import open_tables
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import PageTally, Reading, Skip, Skipped, list_skipped
from leakgauge.formats.table import DOCUMENTS, FOLDER_OF_TEXTS, Layout, Row, Table
from leakgauge.model.document import Document
from leakgauge.model.paths import fold_name
from leakgauge.storage.cache import Cache
from leakgauge.storage.hashing import digest


@dataclass(frozen=True)
class _OpenFile:
    file: InputFile
    table: Table
    columns: Columns


class _FirstPass:
    """All that must be known of the whole input before its records are made. Reads it once, if at all."""

    def __init__(self, parts: list[_OpenFile], rows: Iterable[tuple[int, Row, Columns]]) -> None:
        self.skipped = Counter[Skip]()
        self.left_out = [LeftOut(part.table, part.columns) for part in parts]
        self.predicted_rows: list[int] = []
        is_needed = any(one.needs_every_row for one in self.left_out) or any(
            part.table.may_be_malformed
            or part.table.skipped_in_row
            or part.columns.is_typed
            or part.columns.has_predictions
            for part in parts
        )
        self.known = read_known_values(self._noted(parts, rows) if is_needed else ())

    def _noted(self, parts: list[_OpenFile], rows: Iterable[tuple[int, Row, Columns]]) -> Iterator[tuple[Row, Columns]]:
        for number, (index, row, columns) in enumerate(rows, 1):
            if skipped_in_row := parts[index].table.skipped_in_row:
                self.skipped.update(skipped_in_row(row))
            if self.left_out[index].needs_every_row:
                self.left_out[index].add(row)
            if columns.has_predictions and gold.is_only_predicted(row.cells):
                self.predicted_rows.append(number)
            yield row, columns


@dataclass(frozen=True)
class Source:
    _files: list[InputFile] = field(repr=False)
    """Every file that the records depend on."""
    layout: Layout
    declared_labels: frozenset[str] = field(repr=False)
    """The user's own labels, which the gold may use. The records depend on them too."""
    _parts: list[_OpenFile] = field(repr=False)
    _skipped_files: Counter[Skip] = field(repr=False)
    _is_due: Callable[[int], bool] | None = field(default=None, repr=False)

    @classmethod
    def empty(cls) -> "Source":
        return cls([], Layout(), frozenset(), [], Counter())

    @property
    def files(self) -> list[Path]:
        return [file.path for file in self._files]

    def digest(self) -> str:
        return digest([file.digest() for file in self._files])

    def has_changed(self) -> bool:
        return any(file.has_changed for file in self._files)

    def close(self) -> None:
        """For one that was opened with `keep_open`."""
        for file in self._files:
            file.close()

    @property
    def has_ids(self) -> bool:
        """False where row numbers stand in for them."""
        return all(part.columns.id for part in self._parts)

    @property
    def has_text(self) -> bool:
        """False for a table of typed and kept columns alone."""
        return all(part.columns.has_text for part in self._parts)

    @property
    def anonymous_name(self) -> str | None:
        """What to call an input of one document, which is often named after its subject."""
        is_one_file = any(part.table.is_document and not part.file.root for part in self._parts)
        return {"text": "text file", DOCUMENTS: "document"}.get(self.layout.format) if is_one_file else None

    def check_column(self, name: str, settings: InputSettings) -> None:
        """Raises as for a column to audit that is not there."""
        for part in self._parts:
            choose_columns(part.table, part.file.name, settings, [name])

    def limited_to(self, is_due: Callable[[int], bool]) -> "Source":
        """Documents in other rows are neither read again nor counted as skipped. The caller drops their records."""
        return replace(self, _is_due=is_due) if self.layout.format == DOCUMENTS else self

    def records(self, *, strict_gold: bool = False, only: Callable[[int], bool] | None = None) -> Iterator[Document]:
        """Streams from the start each time. Rows are numbered on from one file to the next, whichever `only` picks."""
        return (with_safe_labels(document, self.labels) for document in self._records(strict_gold, only))

    def records_to_compare(self) -> Iterator[Document]:
        """Only for digests. Their gold has the file's own labels, since a label's number depends on the other rows."""
        for document in self._records(strict_gold=False, only=None):
            with_safe_labels(document, self.labels)  # so that the numbers do not depend on which rows are due
            yield document

    def _records(self, strict_gold: bool, only: Callable[[int], bool] | None) -> Iterator[Document]:
        numbered = enumerate(self._rows(), 1)
        rows = ((number, (row, columns)) for number, (_, row, columns) in numbered if not only or only(number))
        return read_records(rows, lambda: self._first_pass.known, strict_gold=strict_gold)

    def skipped(self) -> list[Skipped]:
        """What the input holds besides its records. The first call reads the files through by itself."""
        return list_skipped(self._skipped)

    def pages(self) -> PageTally:
        return sum((one.pages for one in self._due_readings()), PageTally())

    def warnings(self) -> list[str]:
        """What is skipped or may be misread, and what may make figures against this gold mislead."""
        counts = Counter(warning for part in self._parts for warning in part.table.warnings())
        of_files = (warning.format(count) for warning, count in counts.items())
        skipped = (one.sentence for one in self.skipped())
        return [*skipped, *self.pages().warnings(), *of_files, *self._prediction_warnings()]

    @cached_property
    def labels(self) -> LabelNames:
        """The names of the gold labels that have been read so far."""
        return LabelNames(self.declared_labels)

    def name_predicted(self, label: str) -> str:
        """For spans that are joined to the records as they stream. The gold's numbers must not depend on them."""
        return label if self.labels.is_known(label) else self._all_labels.name_predicted(label)

    @cached_property
    def _all_labels(self) -> LabelNames:
        if any(part.columns.may_have_gold for part in self._parts):
            deque(self.records(), maxlen=0)
        return self.labels

    def left_out(self) -> dict[str, str | None]:
        """The columns that have no role, each with what a shared report may call it."""
        return {name: shown for one in self._first_pass.left_out for name, shown in one.names()}

    @cached_property
    def _first_pass(self) -> _FirstPass:
        return _FirstPass(self._parts, self._rows())

    @cached_property
    def _skipped(self) -> Counter[Skip]:
        if self._is_due:
            return sum((one.skipped for one in self._due_readings()), self._skipped_files)
        return sum((part.table.count_skipped() for part in self._parts), self._skipped_files + self._first_pass.skipped)

    def _due_readings(self) -> Iterator[Reading]:
        rows = enumerate((one for part in self._parts for one in _readings(part)), 1)
        return (one for number, one in rows if not self._is_due or self._is_due(number))

    def _prediction_warnings(self) -> list[str]:
        rows = self._first_pass.predicted_rows
        what = "Tasks without an annotation, whose unchecked prediction is taken as gold"
        return [f"{what}: {len(rows)}, first in row {rows[0]}."] if rows else []

    def _rows(self) -> Iterator[tuple[int, Row, Columns]]:
        """Each with the index of its file."""
        before = 0
        for index, part in enumerate(self._parts):
            first = self._parts[0].columns
            # Every record goes by the first file's spelling of the names, as the layout does.
            columns = replace(part.columns, texts=first.texts, keep=first.keep, typed=first.typed)
            rows = part.table.rows()
            if self._is_due:
                numbers = range(before + 1, (before := before + len(_readings(part))) + 1)
                if not any(map(self._is_due, numbers)):
                    rows = repeat(Row("The document", problem="is not due"), len(numbers))
            for row in rows:
                placed = replace(row, place=f"{row.place} of file {part.file.number}") if part.file.root else row
                yield index, placed, columns


def _readings(part: _OpenFile) -> Sequence[Reading]:
    """A text file among documents is one row, of which nothing is left out."""
    return part.table.readings() if part.table.readings else [Reading()]


def open_source(
    path: str | Path,
    settings: InputSettings,
    also: Sequence[str] = (),
    labels: Iterable[str] = (),
    *,
    with_documents: bool = False,
    is_gold_file: bool = False,
    keep_open: bool = False,
    cache: Cache | None = None,
) -> Source:
    """Raises InputError for whatever can be known before the records are read.

    `labels` are the user's own, besides those that the settings name. PDFs and pictures can be written again only
    from a `cache`, which keeps their pages.
    """
    skipped: Counter[Skip] = Counter()
    tables = open_tables(path, settings, skipped, with_documents=with_documents, keep_open=keep_open, cache=cache)
    parts = [
        _OpenFile(file, table, columns)
        for file, table in tables
        if (columns := choose_columns(table, file.name, settings, also, is_gold_file=is_gold_file))
    ]
    if not parts:
        raise NoRecordsError(f"{path} holds no records.")
    for part in parts:
        if list(map(fold_name, part.columns.texts)) != list(map(fold_name, parts[0].columns.texts)):
            raise InputError(f"{part.file.name} has another text column than the first file; run them separately.")
        check_published(part.table, part.file.name, settings, part.columns)
    files = [found for file, table in tables for found in (file, *table.companions)]
    skipped[Skip.EMPTY_FILE] += len(tables) - len(parts)
    return Source(files, _layout(parts[0], settings), declared_labels(settings, labels), parts, skipped)


def _layout(part: _OpenFile, settings: InputSettings) -> Layout:
    file, table, columns = part.file, part.table, part.columns
    output = FOLDER_OF_TEXTS if table.output == "text" and file.root else table.output
    is_named = bool(settings.id_column or (columns.id and names.matches(settings.keep, columns.id)))
    layout = Layout(output, _suffix(output, file), keep=columns.keep, integer_ids=columns.integer_ids)
    if nested := columns.nested:
        return replace(
            layout,
            id_column="" if nested.hides_id else columns.id or "id",
            numbered=nested.hides_id,
            ids_are_named=is_named and not nested.hides_id,
            arrow_schema=table.arrow_schema(table.columns or ()),
            nested=True,
            is_array=table.is_array or bool(file.root),
        )
    return replace(
        layout,
        id_column=columns.id or _unused_name("id", (*columns.texts, *columns.typed, *columns.keep)),
        text_columns=columns.texts,
        delimiter=table.delimiter,
        byte_order_mark=table.byte_order_mark,
        numbered=table.is_document and settings.id_column is None,
        ids_are_named=is_named,
        date_columns=columns.dates,
        typed=tuple(columns.typed),
        order=columns.order,
        arrow_schema=table.arrow_schema((*filter(None, [columns.id]), *columns.keep)),
    )


def _suffix(output: str, file: InputFile) -> str:
    if output in (FOLDER_OF_TEXTS, DOCUMENTS):
        return ""
    suffix = ".txt" if output == "text" else f".{output}"
    return f"{suffix}.gz" if output not in ("xlsx", "parquet") and file.compressed else suffix


def _unused_name(name: str, taken: Sequence[str]) -> str:
    return _unused_name(f"row_{name}", taken) if names.matches(taken, name) else name
