"""A database as a run's input and output. It is imported only then, since SQLAlchemy is slow to load."""

import os
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection

from leakgauge.errors import InputError, SettingsError
from leakgauge.formats import names
from leakgauge.formats.addresses import table_of
from leakgauge.formats.anonymized import published_id
from leakgauge.formats.database import read
from leakgauge.formats.database.connection import Database
from leakgauge.formats.database.values import JSON_NULL, SourceColumn
from leakgauge.formats.database.write import OutTable, Update, read_rows
from leakgauge.formats.series.increment import Increment
from leakgauge.formats.table import Layout
from leakgauge.llm.settings import ReadSecret
from leakgauge.report.lines import RecordLine, read_lines, record_of
from leakgauge.report.places import is_shared
from leakgauge.settings import RunSettings
from leakgauge.storage.hashing import digest
from leakgauge.storage.run_folder import PRIVATE, RECORDS
from leakgauge.text.wording import counted

_SMALLEST_SHARE_LEFT = 0.1


@dataclass(frozen=True, repr=False)
class TableOutput:
    table: OutTable
    columns: Mapping[str, SourceColumn]
    layout: Layout = Layout()  # noqa: RUF009 (it is frozen)

    def with_layout(self, layout: Layout, increment: Increment | None) -> Self:
        output = replace(self, layout=layout)
        if increment and output._has_own_ids and not increment.ids_are_unique():
            raise InputError(
                f"Some rows have the same {layout.id_column!r} or none, so a changed one could not replace its "
                "earlier version in --out-table: name a unique column with --id-column."
            )
        return output

    def write(self, folder: Path, increment: Increment | None) -> None:
        lines = read_lines(folder / PRIVATE / RECORDS) if self._has_own_ids else ()
        stand_ins = {line["anonymized_id"] for line in lines if "anonymized_id" in line}
        by_id = self._has_own_ids and not stand_ins
        update = Update(None, None, by_id, stand_ins)
        if increment:
            stays = increment.is_unchanged if increment.counts.unchanged else None
            update = replace(update, stays=stays, keys=increment.due_versions())
        copied = [*self.layout.keep, *([self.layout.id_column] if by_id else [])]
        # The state is asked about every row of the table, and outside a transaction locks its file each time.
        with increment.state.transaction() if increment else nullcontext():
            self.table.write(lambda: self._rows_with_json_nulls(folder), self.columns, copied, update)

    def _rows_with_json_nulls(self, folder: Path) -> Iterator[dict[str, Any]]:
        rows = self._rows(folder)
        if not (nulls := {name: column.json_nulls for name, column in self.columns.items() if column.json_nulls}):
            return rows
        numbers = (number for number, _ in groupby(line["row"] for line in read_lines(folder / PRIVATE / RECORDS)))
        return (
            row | {name: JSON_NULL for name in nulls if name in row and row[name] is None and number in nulls[name]}
            for number, row in zip(numbers, rows, strict=True)
        )

    def _rows(self, folder: Path) -> Iterator[dict[str, Any]]:
        """The file leaves out a nested record that failed. The table has a row of NULLs for it, as for any other."""
        rows = read_rows(folder / f"anonymized{self.layout.suffix}")
        if not self.layout.nested:
            return rows
        return (
            next(rows) if is_shared(line) else self._id_alone(line) for line in read_lines(folder / PRIVATE / RECORDS)
        )

    def _id_alone(self, line: RecordLine) -> dict[str, Any]:
        name = line.get("anonymized_id") or published_id(self.layout, record_of(line), {})
        return {self.layout.id_column: name} if self.layout.id_column else {}

    @property
    def _has_own_ids(self) -> bool:
        """Row numbers and replaced ids do not say which row of the source they stand for."""
        return self.layout.publishes_ids and self.layout.id_column in self.columns


class DatabaseInput:
    def __init__(self, given: str, settings: RunSettings, series: str | None, read_secret: ReadSecret) -> None:
        """`series` is that of an incremental run."""
        self._table, self._settings = table_of(given), settings
        self._query = read.read_query(settings.query_file) if settings.query_file else None
        self._database = Database(_address(settings, read_secret), is_written=bool(settings.out_table))
        self._out = OutTable(self._database, settings.out_table, series) if settings.out_table else None
        self.copied_a_part = False

    def check_out_table(self, published: int) -> str | None:
        """Why it does not hold the rows that this series has published, if one is asked for and it does not."""
        if not self._out:
            return None
        with self._database.reading() as connection:
            relation = self._open(connection)
            if not self._out.check(connection, relation, self._query or self._table, is_query=self._query is not None):
                return "the output table is not its own"
            return "the output table has lost rows" if published and self._out.count(connection) < published else None

    def check_not_truncated(self, rows: int) -> None:
        """The table mirrors the source, and must not follow it through a reload or a mistake in the query."""
        if not self._out:
            return
        with self._database.reading() as connection:
            before = self._out.count(connection)
        if rows < before * _SMALLEST_SHARE_LEFT:
            raise InputError(
                f"The table {self._out.name} would shrink from {counted(before, 'row')} to {rows:,}, so it is left "
                "as it is. Check the source. If that is right, empty the table yourself and run again."
            )

    def copy_to(self, file: Path, increment: Increment | None) -> TableOutput | None:
        settings, ids = self._settings, None
        with self._database.reading() as connection:
            relation = self._open(connection)
            # A subject's unchanged rows may hold values that its changed ones mention.
            if increment and settings.cursor_column and not settings.subject_column:
                ids = self._moved_rows(connection, relation, settings.cursor_column, increment)
            read.write_snapshot(connection, relation, settings, file, ids)
        self.copied_a_part = ids is not None
        return TableOutput(self._out, relation.columns) if self._out else None

    def _moved_rows(
        self, connection: Connection, relation: read.Relation, cursor: str, increment: Increment
    ) -> list[object] | None:
        if not (found := names.matches(relation.columns, cursor)):
            raise names.missing_column("The source", cursor, relation.columns, "--cursor-column")
        source = digest([self._query or self._table, list(relation.columns)])  # a cursor vouches for no other one

        def is_current(row_id: str, value: object) -> bool:
            return increment.is_current(row_id, None if value is None else [source, value])

        with increment.state.transaction():
            return read.find_moved_rows(connection, relation, self._settings, found[0], is_current)

    def _open(self, connection: Connection) -> read.Relation:
        if self._query is None:
            return read.open_table(connection, self._table)
        return read.open_query(connection, self._query)


def _address(settings: RunSettings, read_secret: ReadSecret) -> str:
    if settings.database_secret:
        return read_secret(settings.database_secret)
    if not (address := os.environ.get(str(settings.database_env))):
        raise SettingsError(f"The environment variable {settings.database_env} is not set.")
    return address
