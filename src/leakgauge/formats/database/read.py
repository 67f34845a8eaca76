"""Stream a table or a query into a local JSON Lines file, so that every pass over it sees the same rows."""

import re
import sqlite3
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import column

from leakgauge.errors import InputError, describe
from leakgauge.formats import gold, names
from leakgauge.formats.database.connection import split_name
from leakgauge.formats.database.values import SourceColumn, SqlType, bytes_as_text, to_json
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.values import as_text, json_line

_ROWS_AT_A_TIME = 500
_MOST_FETCHED_BY_ID = 20_000  # beyond this, reading everything is the cheaper query
_COMMENT_OR_QUOTED = re.compile(r"""(?P<comment>--[^\n]*|/\*.*?\*/)|'[^']*'|"[^"]*"|(\$\w*\$).*?\2""", re.DOTALL)

IsCurrent = Callable[[str, object], bool]
"""Given a row's id and its cursor, or None for a cursor that proves nothing: whether an earlier run has that row."""


@dataclass(frozen=True, repr=False)
class Relation:
    """A table, a view or a query. Its columns are untyped, so that values come as the driver gives them."""

    source: sa.FromClause
    columns: dict[str, SourceColumn]
    order: Sequence[str] = ()

    def select(self, *columns: Any) -> sa.Select[*tuple[Any, ...]]:
        return sa.select(*(columns or map(column, self.columns))).select_from(self.source)

    def reads(self, connection: sa.Connection, name: str) -> bool:
        """Whether that table lies behind it, as far as the database tells. In the transaction that has opened it."""
        schema, table = split_name(name)
        if connection.dialect.name == "postgresql":
            locked = "SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND relation = to_regclass(:name)"
            quoted = connection.dialect.identifier_preparer.format_table(sa.table(table, schema=schema))
            return bool(connection.scalar(sa.text(locked), {"name": quoted}))
        tables: set[str] = set()
        if connection.dialect.name == "sqlite":

            def note(action: int, subject: str, *_: object) -> int:
                if action == sqlite3.SQLITE_READ:
                    tables.add(subject.lower())
                return sqlite3.SQLITE_OK

            driver: Any = connection.connection.driver_connection
            driver.set_authorizer(note)
            connection.execute(self.select().limit(0)).close()
            driver.set_authorizer(None)
        return table.lower() in tables

    def id_column(self, settings: InputSettings) -> str | None:
        wanted = [settings.id_column] if settings.id_column else gold.ID_COLUMNS
        return next((found for name in wanted for found in names.matches(self.columns, name)), None)


class _NamedType(sa.types.UserDefinedType[Any]):
    cache_ok = True

    def __init__(self, name: str) -> None:
        self.name = name

    def get_col_spec(self, **_: Any) -> str:
        return self.name


def stream(connection: sa.Connection, query: sa.Executable) -> Iterator[Sequence[Any]]:
    with connection.execute(query.execution_options(yield_per=_ROWS_AT_A_TIME)) as result:
        yield from result


def id_text(value: object) -> str:
    """As its record has it."""
    return as_text(to_json(value), "id")


def read_query(file: str) -> str:
    try:
        query = Path(file).expanduser().read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"The query file {file} cannot be read: {describe(error)}.") from None
    code = _COMMENT_OR_QUOTED.sub(lambda found: (" " if found["comment"] else "x") * len(found[0]), query)
    statement, _, rest = code.partition(";")
    if rest.strip("; \t\n") or not statement.strip():
        raise InputError(f"The query file {file} must hold exactly one SELECT.")
    return query[: len(statement)]


def open_query(connection: sa.Connection, query: str) -> Relation:
    """As a subquery, it can be nothing but one SELECT."""
    source = sa.text(query.replace(":", r"\:") + "\n").columns().subquery("source")
    return Relation(source, _describe(connection, source, {}))


def open_table(connection: sa.Connection, name: str) -> Relation:
    schema, table = split_name(name)
    inspector = sa.inspect(connection)
    if not inspector.has_table(table, schema):  # as SQL does with a name that is not quoted
        schema, table = schema and schema.lower(), table.lower()
    types = declared_types(connection, table, schema)
    source = sa.table(table, schema=schema)
    order = inspector.get_pk_constraint(table, schema)["constrained_columns"]
    return Relation(source, _describe(connection, source, types), order)


def declared_types(connection: sa.Connection, table: str, schema: str | None) -> dict[str, SqlType]:
    with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):  # about a type that it does not know
        return {one["name"]: one["type"] for one in sa.inspect(connection).get_columns(table, schema)}


def find_moved_rows(
    connection: sa.Connection, relation: Relation, settings: InputSettings, cursor: str, is_current: IsCurrent
) -> list[object] | None:
    """The ids of the rows that have to be read, or None for all.

    Each row's cursor is compared with its own earlier one, not with a high-water mark, which would miss a late commit.
    """
    id_name = relation.id_column(settings)
    if id_name is None:
        return None
    ids: sa.ColumnClause[Any] = column(id_name)
    cursors: sa.ColumnClause[Any] = column(cursor)
    rows, distinct = connection.execute(relation.select(sa.func.count(), sa.func.count(ids.distinct()))).one()
    if rows != distinct:
        return None
    # A row at the top may yet change again within the same second or day.
    top = connection.scalar(relation.select(cursors).where(cursors.is_not(None)).order_by(cursors.desc()).limit(1))
    moved: list[object] = []
    for one, value in stream(connection, relation.select(ids, cursors.label("cursor_value"))):
        if not is_current(id_text(one), None if value == top else to_json(value)) and len(moved) < _MOST_FETCHED_BY_ID:
            moved.append(one)
    return moved if len(moved) < min(_MOST_FETCHED_BY_ID, rows) else None


def write_snapshot(
    connection: sa.Connection, relation: Relation, settings: InputSettings, file: Path, ids: list[object] | None = None
) -> None:
    """Notes the type of each column's values in `relation.columns`."""
    query, id_name = relation.select().order_by(*map(column, relation.order)), relation.id_column(settings)
    if ids is not None:
        uncast = sa.bindparam("ids", ids, type_=_NamedType("unknown"), expanding=True)
        query = query.where(column(str(id_name)).in_(uncast) if ids else sa.false())
    copied = {id_name, *(found for name in settings.keep for found in names.matches(relation.columns, name))}
    with file.open("w", encoding="utf-8", newline="\n") as lines:
        for number, row in enumerate(stream(connection, query), 1):
            lines.write(json_line(dict(_cells(relation, number, row, copied))))


def _cells(
    relation: Relation, number: int, row: Iterable[object], copied: set[str | None]
) -> Iterator[tuple[str, object]]:
    for (name, source), value in zip(relation.columns.items(), row, strict=True):
        value = bytes(value) if isinstance(value, memoryview) else value
        source.note(value, number)
        yield name, bytes_as_text(value) if isinstance(value, bytes) and name not in copied else to_json(value)


def _describe(connection: sa.Connection, source: sa.FromClause, types: dict[str, SqlType]) -> dict[str, SourceColumn]:
    # With a parameter, psycopg refuses a second statement too, which could end the read-only transaction.
    with connection.execute(sa.select(sa.text("*")).select_from(source).limit(0)) as result:
        codes = [(name, entry[1]) for name, entry in zip(result.keys(), result.cursor.description, strict=True)]
    if len(dict(codes)) < len(codes):
        raise InputError("The query gives two columns the same name: rename one with AS.")
    columns = {}
    for name, code in codes:
        declared = None if isinstance(types.get(name), sa.types.NullType) else types.get(name)
        # On SQLite only a column without a type leaves every value as it is: an integer one turns '007' into 7.
        named = "" if connection.dialect.name == "sqlite" else None
        if connection.dialect.name == "postgresql":
            named = connection.scalar(sa.text("SELECT format_type(CAST(:code AS oid), -1)"), {"code": code})
        columns[name] = SourceColumn(
            declared or (None if named is None else _NamedType(named)),
            is_json=named in ("json", "jsonb"),
            array_of=named.removesuffix("[]") if named and named.endswith("[]") else None,
        )
    return columns
