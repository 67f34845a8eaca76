"""Transactions on a database, with errors that quote neither its address nor a row."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from leakgauge.errors import InputError, LeakgaugeError, SettingsError, StepError, TransientError, describe
from leakgauge.formats.database.values import read_json_cell

_POSTGRES_DEFAULTS = {
    "connect_timeout": "15",
    "keepalives_idle": "60",
    "application_name": "leakgauge",
    "client_encoding": "utf8",
}
# Python has no value for some of these, such as `infinity`, and spells others in a way that the database cannot read.
_READ_AS_TEXT = (
    *("date", "time", "timetz", "timestamp", "timestamptz", "interval"),
    *(f"{of}{kind}" for of in ("date", "ts", "tstz", "int4", "int8", "num") for kind in ("range", "multirange")),
)
_READ_ONLY = {
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
    "sqlite": "PRAGMA query_only = ON",
    **dict.fromkeys(("mysql", "mariadb", "oracle"), "SET TRANSACTION READ ONLY"),
}
# Others round numbers silently, or commit halfway when a table is altered.
_TESTED_DRIVERS = ("postgresql+psycopg", "sqlite", "sqlite+pysqlite")
_REFUSALS = {
    "authentication failed": "it rejects the user or the password",
    "no password supplied": "it asks for a password",
    "pg_hba.conf": "its pg_hba.conf does not admit this client",
    "permission denied for database": "the user may not connect to it",
    "certificate": "a TLS certificate is missing or not trusted",
    "does not exist": "it has no such database or user",
}
_ONLY_READING = "the source is only ever read, or the database is read-only"
# By SQLSTATE or its class, and by the start of SQLite's messages.
_REASONS = {
    "25006": _ONLY_READING,
    "42501": "the user lacks a privilege",
    "42P01": "a table does not exist",
    "3F000": "a schema does not exist",
    "2BP01": "the new settings need other columns, and a view depends on the old ones",
    "42703": "a column does not exist",
    "42601": "the query is not one valid SELECT",
    "0A000": "the query is not one valid SELECT",
    "22": "a value does not fit its type",
    "attempt to write": _ONLY_READING,
    "no such table": "a table does not exist",
    "no such column": "a column does not exist",
    "near ": "the query is not one valid SELECT",
    "file is not": "the file is no database",
}

for _name in ("psycopg", "sqlalchemy.pool.impl.NullPool.leakgauge"):  # they name the host when a connection breaks
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class Database:
    """A plain class, so that nothing prints the address."""

    def __init__(self, address: str, *, is_written: bool) -> None:
        self._engine = _engine(address, is_written)

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Read-only where the database has that, and never committed."""
        with self._transaction("Reading from the database", _READ_ONLY.get(self._engine.name)) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._transaction("Writing the output table", None) as connection:
            yield connection
            connection.commit()

    @contextmanager
    def _transaction(self, doing: str, first: str | None) -> Iterator[sa.Connection]:
        connection = None
        try:
            with self._engine.connect() as connection:
                if first:
                    connection.exec_driver_sql(first)
                _begin(connection)
                yield connection
            return
        except LeakgaugeError:
            raise
        except Exception as error:
            safe = _connection_error(error) if connection is None else _statement_error(doing, error)
        raise safe  # outside `except`, so that it does not carry the driver's error along


def split_name(name: str) -> tuple[str | None, str]:
    """The schema, if one is given, and the table."""
    schema, _, table = name.replace('"', "").rpartition(".")
    return schema or None, table


def _engine(address: str, is_written: bool) -> sa.Engine:
    backend = ""
    try:
        url = sa.make_url(address.strip())
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
        backend = url.get_backend_name()
        if is_written and url.drivername not in _TESTED_DRIVERS:
            raise SettingsError(
                "--out-table writes only to PostgreSQL and SQLite, at an address that starts with postgresql:// or "
                "sqlite://. Leave it out, and load anonymized.jsonl with the database's own tools."
            )
        if url.drivername == "postgresql+psycopg":
            url = url.set(query=_POSTGRES_DEFAULTS | dict(url.query))
        if backend == "sqlite" and "uri" not in url.query and not Path(url.database or "").is_file():
            raise SettingsError("The database's address names no SQLite file that exists.")
        if not url.get_dialect().is_async:
            return sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True, pool_logging_name="leakgauge")
        problem = "The database's address names an asyncio driver: leave the driver out, or name a blocking one."
    except ImportError:
        package = "leakgauge[postgres]" if backend == "postgresql" else "the one that SQLAlchemy needs for it"
        problem = f"The database's driver is missing: install {package}."
    except (sa.exc.SQLAlchemyError, ValueError):
        problem = "The database's address is not an SQLAlchemy URL, such as postgresql://USER:PASSWORD@HOST/NAME."
    raise SettingsError(problem)


def _begin(connection: sa.Connection) -> None:
    driver: Any = connection.connection.driver_connection
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")  # the driver would leave SELECT and CREATE outside the transaction
        driver.text_factory = _text_or_bytes
    elif connection.dialect.driver == "psycopg":
        from psycopg.types.json import set_json_loads
        from psycopg.types.string import TextLoader

        set_json_loads(read_json_cell, driver)
        for name in _READ_AS_TEXT:
            driver.adapters.register_loader(name, TextLoader)
        # The same row must read the same every night.
        for setting in ("TIME ZONE 'UTC'", "DateStyle = ISO", "IntervalStyle = iso_8601"):
            connection.exec_driver_sql(f"SET LOCAL {setting}")


def _text_or_bytes(value: bytes) -> str | bytes:
    """SQLite stores any bytes as text, and one such cell would end the whole read."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value


def _connection_error(error: Exception) -> LeakgaugeError:
    for phrase, reason in _REFUSALS.items():
        if phrase in str(error):
            return SettingsError(f"The database refuses the connection: {reason}.")
    return TransientError("The database cannot be reached. Check its address and its server, and run again.")


def _statement_error(doing: str, error: Exception) -> LeakgaugeError:
    if isinstance(error, sa.exc.NoSuchTableError):
        return InputError("The database has no such table. Name one as sql:TABLE or sql:SCHEMA.TABLE.")
    if not isinstance(error, sa.exc.DBAPIError):
        return StepError(f"{doing} stopped: {describe(error)}.")
    state = str(getattr(error.orig, "sqlstate", None) or getattr(error.orig, "pgcode", None) or "")
    kind = type(error.orig).__name__ + (f", SQLSTATE {state}" if state else "")
    if error.connection_invalidated or state.startswith(("08", "57P")):
        return TransientError(f"{doing} stopped: the connection was lost. Check the server, and run again.")
    if state.startswith("40") or str(error.orig) == "database is locked":
        return TransientError(f"{doing} stopped: another transaction was in the way. Run again.")
    if isinstance(error, sa.exc.IntegrityError):
        return InputError(f"{doing} failed: a row breaks a constraint ({kind}).")
    for start, reason in _REASONS.items():
        if (state or str(error.orig)).startswith(start):
            return InputError(f"{doing} failed: {reason} ({kind}).")
    return StepError(f"{doing} failed ({kind}). The database's own log may say more.")
