"""Write a run's anonymized rows to a table, in one transaction."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa

from leakgauge.errors import InputError
from leakgauge.formats.database.connection import Database, split_name
from leakgauge.formats.database.read import Relation, declared_types, id_text, stream
from leakgauge.formats.database.values import SourceColumn, SqlType
from leakgauge.model.json_values import from_json
from leakgauge.storage.hashing import digest

KEY_COLUMN = "leakgauge_key"
_INDEX_PREFIX = "leakgauge_"
_ROWS_AT_A_TIME = 500
_IS_SOURCE = "--out-table is the source or a part of it, and the source is never written to: name another table."
T = TypeVar("T")


@dataclass(frozen=True)
class Update:
    """How an incremental run's rows join those that the table has."""

    stays: Callable[[str], bool] | None
    """Takes a row's id or key. None replaces every row."""
    keys: Iterable[str] | None
    """Of the new rows, in order. None outside a series."""
    by_id: bool = False
    """Their ids tell them apart, so they need no keys unless the rows that stay have some."""
    stand_ins: Collection[object] = ()
    """The ids that are not the source's own."""


class OutTable:
    """An index marks it as leakgauge's, and as the work of one series. No other table's rows are ever deleted."""

    def __init__(self, database: Database, name: str, series: str | None) -> None:
        self.name, self._database = name, database
        self._schema, self._table = split_name(name)
        self._index_name = _INDEX_PREFIX + digest([self._table, series])[:24]

    def check(self, connection: sa.Connection, relation: Relation, source: str, *, is_query: bool) -> bool:
        """In the transaction that has opened the source. Says whether the table holds this series' rows."""
        if is_query and re.search(rf"(?i)\b(?:from|join)[\s(]+[\"`]?{re.escape(self.name)}\b", source):
            raise InputError(_IS_SOURCE)
        if not is_query and _full_name(connection, source) == _full_name(connection, self.name):
            raise InputError(_IS_SOURCE)
        if relation.reads(connection, self.name):
            raise InputError(_IS_SOURCE)
        return self._index_name in (self._own_indexes(connection) or ())

    def count(self, connection: sa.Connection) -> int:
        if not sa.inspect(connection).has_table(self._table, self._schema):
            return 0
        return connection.execute(sa.select(sa.func.count()).select_from(self._untyped())).scalar_one()

    def write(
        self,
        rows: Callable[[], Iterable[Mapping[str, object]]],
        source: Mapping[str, SourceColumn],
        copied: Collection[str],
        update: Update,
    ) -> None:
        """`copied` are the columns whose values are the source's own. The first column is the id, if there is one."""
        columns = _columns(rows(), source, copied)
        with self._database.writing() as connection:
            self._lock(connection)
            has_keys = self._upgrade(connection, update)
            if update.by_id and not has_keys:
                update = replace(update, keys=None)
            match = self._prepare(connection, columns, update)
            if match is None:
                return
            if update.stays:
                self._delete_outdated(connection, match, update.stays)
            else:
                connection.execute(self._untyped().delete())
            keys, scales = iter(update.keys or ()), self._scales(connection)
            insert = self._untyped(*columns, *([] if update.keys is None else [KEY_COLUMN])).insert()
            for chunk in _chunks(self._with_ids_that_fit(connection, rows(), update)):
                values = [{name: kind.restore(row.get(name)) for name, kind in columns.items()} for row in chunk]
                for name, scale in scales.items():
                    if any(_is_rounded(row.get(name), scale) for row in values):
                        raise InputError(
                            f"The table {self.name} would round {name!r}: widen that column, or drop the table."
                        )
                if update.keys is not None:
                    values = [row | {KEY_COLUMN: next(keys)} for row in values]
                connection.execute(insert, values)

    def _untyped(self, *columns: str) -> sa.TableClause:
        return sa.table(self._table, *map(sa.column, columns), schema=self._schema)

    def _types(self, connection: sa.Connection) -> dict[str, SqlType]:
        return declared_types(connection, self._table, self._schema)

    def _own_indexes(self, connection: sa.Connection) -> dict[str, str] | None:
        """With the column of each. None if the table does not exist."""
        inspector = sa.inspect(connection)
        if not inspector.has_table(self._table, self._schema):
            return None
        indexes = {
            str(one["name"]): str(one["column_names"][0]) for one in inspector.get_indexes(self._table, self._schema)
        }
        own = {name: first for name, first in indexes.items() if name.startswith(_INDEX_PREFIX)}
        if not own and connection.scalar(sa.select(sa.literal(1)).select_from(self._untyped()).limit(1)):
            raise InputError(f"The table {self.name} holds rows that leakgauge did not write: name a new or empty one.")
        return own

    def _scales(self, connection: sa.Connection) -> dict[str, int]:
        """The decimal places to which PostgreSQL would round each column without a word."""
        types = self._types(connection) if connection.dialect.name == "postgresql" else {}
        scales = {
            name: 0 if isinstance(kind, sa.Integer) else getattr(kind, "scale", None) for name, kind in types.items()
        }
        return {name: scale for name, scale in scales.items() if scale is not None}

    def _lock(self, connection: sa.Connection) -> None:
        if connection.dialect.name == "postgresql":  # two runs at once would each keep their rows
            name = f"leakgauge {self._table}"
            connection.execute(sa.text("SELECT pg_advisory_xact_lock(hashtext(:name))"), {"name": name})

    def _upgrade(self, connection: sa.Connection, update: Update) -> bool:
        """Says whether the rows that stay have keys.

        A table goes by its ids until one of them has to be replaced. Then its rows take their ids as keys.
        """
        id_column = (self._own_indexes(connection) or {}).get(self._index_name) if update.stays else None
        if id_column is None or id_column == KEY_COLUMN or not update.stand_ins:
            return id_column == KEY_COLUMN
        table = sa.Table(self._table, sa.MetaData(), sa.Column(id_column), sa.Column(KEY_COLUMN), schema=self._schema)
        if KEY_COLUMN not in self._types(connection):
            quoted = connection.dialect.identifier_preparer.format_table(table)
            connection.exec_driver_sql(f"ALTER TABLE {quoted} ADD COLUMN {KEY_COLUMN} TEXT")
        change = (
            table.update().where(table.c[id_column] == sa.bindparam("old")).values({KEY_COLUMN: sa.bindparam("new")})
        )
        for chunk in _chunks(connection.scalars(sa.select(table.c[id_column])).all()):
            connection.execute(change, [{"old": value, "new": id_text(value)} for value in chunk])
        index = sa.Index(self._index_name, table.c[KEY_COLUMN])
        index.drop(connection)
        index.create(connection)
        return True

    def _with_ids_that_fit(
        self, connection: sa.Connection, rows: Iterable[Mapping[str, object]], update: Update
    ) -> Iterator[Mapping[str, object]]:
        """A column of integers or UUIDs cannot hold a stand-in, and others rely on its type."""
        types = self._types(connection) if update.stand_ins else {}
        for row in rows:
            first = next(iter(row), "")
            is_misfit = first in types and row[first] in update.stand_ins and not _holds_any_text(types[first])
            yield {**row, first: None} if is_misfit else row

    def _prepare(self, connection: sa.Connection, columns: Mapping[str, SourceColumn], update: Update) -> str | None:
        """Create the table or make it fit. Returns the column that names its rows, or None if there is no table."""
        own = self._own_indexes(connection)
        if update.stays and self._index_name not in (own or ()):
            raise InputError(f"The table {self.name} was dropped or replaced during the run. Run again.")
        if not columns:
            return next(iter((own or {}).values()), None)
        wanted = [sa.Column(title, kind.type) for title, kind in columns.items()]
        wanted += [] if update.keys is None else [sa.Column(KEY_COLUMN, sa.String(64))]
        table = sa.Table(self._table, sa.MetaData(), *wanted, schema=self._schema)
        match = wanted[0] if update.keys is None else wanted[-1]
        if own is not None:
            present = self._types(connection)
            missing = [one.name for one in wanted if one.name not in present]
            if missing and (update.stays or not own):
                raise InputError(f"The table {self.name} has no column {missing[0]!r}: add it, or drop the table.")
            if own and not update.stays and (missing or not _fits(present, columns, match.name, own)):
                table.drop(connection)
                own = None
        if own is None:
            table.create(connection, checkfirst=True)
        if self._index_name not in (own or ()):
            for other in own or ():
                sa.Index(other, match).drop(connection)
            sa.Index(self._index_name, match).create(connection)
        return match.name

    def _delete_outdated(self, connection: sa.Connection, match: str, stays: Callable[[str], bool]) -> None:
        table = self._untyped(match)
        found = (value for (value,) in stream(connection, sa.select(table.c[match])) if not stays(id_text(value)))
        # PostgreSQL's cursor does not see the deletions, so memory stays flat. SQLite's may.
        for chunk in _chunks(found if connection.dialect.name == "postgresql" else list(found)):
            outdated = table.delete().where(table.c[match] == sa.bindparam("outdated"))
            connection.execute(outdated, [{"outdated": value} for value in chunk])


def read_rows(file: Path) -> Iterator[dict[str, Any]]:
    with file.open(encoding="utf-8", newline="\n") as lines:
        yield from map(from_json, lines)


def _columns(
    rows: Iterable[Mapping[str, object]], source: Mapping[str, SourceColumn], copied: Collection[str]
) -> dict[str, SourceColumn]:
    """What was anonymized is text, or JSON where it keeps its nesting: on any night, a number may become a mask."""
    kinds: dict[str, set[type]] = {}
    for row in rows:
        for name, value in row.items():
            kinds.setdefault(name, set()).update(() if value is None else [type(value)])
    columns = {}
    for name, seen in kinds.items():
        origin = source.get(name)
        if origin and (name in copied or origin.is_json):
            columns[name] = origin
        elif seen & {dict, list}:
            columns[name] = SourceColumn(seen=dict, is_json=True)
        else:
            columns[name] = SourceColumn(seen=int if seen == {int} and not origin else str)  # a row number
    return columns


def _fits(present: Mapping[str, Any], columns: Mapping[str, SourceColumn], match: str, own: Mapping[str, str]) -> bool:
    """Whether new settings leave the table usable. It then stays, with its grants and its views."""
    anonymized = (name for name, kind in columns.items() if kind.declared is None and kind.seen in (str, dict))
    return match in own.values() and all(
        isinstance(present[name], sa.JSON if columns[name].is_json else sa.String) for name in anonymized
    )


def _is_rounded(value: object, scale: int) -> bool:
    try:
        return isinstance(value, str | float) and (Fraction(str(value)) * Fraction(10) ** scale).denominator != 1
    except ValueError:  # NaN, or what the database will refuse by itself
        return False


def _holds_any_text(kind: object) -> bool:
    return isinstance(kind, sa.types.NullType) or (isinstance(kind, sa.String) and not kind.length)


def _full_name(connection: sa.Connection, name: str) -> tuple[str, str]:
    schema, table = split_name(name)
    return (schema or connection.dialect.default_schema_name or "").casefold(), table.casefold()


def _chunks(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, _ROWS_AT_A_TIME)):
        yield chunk
