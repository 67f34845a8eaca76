"""A series' state: an SQLite file of keyed digests, which one run at a time may open."""

import hmac
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from filelock import FileLock, Timeout

from leakgauge.errors import SettingsError, StepError
from leakgauge.storage.files import home, private_folder
from leakgauge.storage.hashing import digest
from leakgauge.storage.key import derive_key

FORMAT_VERSION = 2
_NONCE = 12
# `version` digests a row's id and content, `name` its id alone, and `cursor` its id and cursor.
# `run` published the row, with the corrections in `marks`.
_ROWS = """(
    version TEXT PRIMARY KEY, name TEXT NOT NULL, cursor TEXT, row INTEGER, kind TEXT, done INTEGER NOT NULL,
    run TEXT, marks TEXT NOT NULL DEFAULT '', UNIQUE (name, version)
) WITHOUT ROWID"""


class State:
    """`finished` has the rows of the last finished run, and `current` those of the run under way."""

    def __init__(self, connection: sqlite3.Connection, key: bytes) -> None:
        self.sql = connection
        self._digest_key, self._cipher = derive_key(key, "series/digest"), AESGCM(derive_key(key, "series/pending"))

    def digest(self, value: object) -> str:
        return hmac.digest(self._digest_key, _ENCODER.encode(value).encode(), "sha256")[:16].hex()

    def note(self, name: str) -> Any:
        found = self.sql.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
        return found[0] if found else None

    def set_note(self, name: str, value: object) -> None:
        self.sql.execute("REPLACE INTO notes VALUES (?, ?)", [name, value])

    def count_published(self) -> int:
        return int(self.sql.execute("SELECT count(*) FROM main.finished WHERE done").fetchone()[0])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.sql:
            self.sql.execute("BEGIN")
            yield

    def sealed_note(self, name: str) -> Any:
        """Empty under another key."""
        if (sealed := self.note(name)) is None:
            return None
        try:
            return json.loads(self._cipher.decrypt(sealed[:_NONCE], sealed[_NONCE:], None))
        except InvalidTag:
            return {}

    def set_sealed_note(self, name: str, value: object) -> None:
        nonce = os.urandom(_NONCE)
        self.set_note(name, nonce + self._cipher.encrypt(nonce, json.dumps(value).encode(), None))

    def pending(self) -> dict[str, str] | None:
        """What a run noted as it began to publish, if it got no further. Empty under another key."""
        return None if (noted := self.sealed_note("pending")) is None else dict(noted)

    def set_pending(self, **values: str) -> None:
        """Encrypted, since a path may name a person."""
        self.set_sealed_note("pending", values)

    def commit(self, **notes: str) -> None:
        """The current run has finished."""
        with self.transaction():
            self.sql.execute("DROP TABLE main.finished")
            self.sql.execute("ALTER TABLE main.current RENAME TO finished")
            self.sql.execute(f"CREATE TABLE current {_ROWS}")
            for name, value in {**notes, "pending": None}.items():
                self.set_note(name, value)

    def abandon(self, *, table_written: bool) -> None:
        """What the run may have deleted must come again, even if the source goes back to it.

        That is rows of its table, and the output of its own earlier attempt.
        """
        touched = "NOT IN (SELECT version FROM current WHERE kind = 'unchanged')"
        retried = "IN (SELECT version FROM current WHERE kind = 'retried')"
        with self.transaction():
            self.sql.execute(f"UPDATE main.finished SET done = 0 WHERE version {touched if table_written else retried}")
            self.sql.execute("DELETE FROM current")
            self.set_note("pending", None)


@contextmanager
def open_state(series: str, key: bytes) -> Iterator[State]:
    path = private_folder(home() / "series") / f"{digest(series)[:32]}.sqlite"
    lock = FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise SettingsError("Another incremental run of this series is under way. Run again when it ends.") from None
    try:
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as connection:
            state = State(connection, key)
            with state.transaction():
                _upgrade(state, path)
            yield state
    except sqlite3.OperationalError as error:
        raise StepError(f"The series' state {path} cannot be used: {error.sqlite_errorname}.") from None
    except sqlite3.DatabaseError:
        raise SettingsError(f"The series' state {path} is damaged. Delete it to process every row again.") from None
    finally:
        lock.release()


def _upgrade(state: State, path: Path) -> None:
    """Bring a new or an older file to today's format."""
    version = state.sql.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise SettingsError(f"The series' state {path} is from a newer leakgauge.")
    state.sql.execute("CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value)")
    for table in ("finished", "current"):
        state.sql.execute(f"CREATE TABLE IF NOT EXISTS {table} {_ROWS}")
        if version == 1:
            state.sql.execute(f"ALTER TABLE {table} ADD COLUMN run TEXT")
            state.sql.execute(f"ALTER TABLE {table} ADD COLUMN marks TEXT NOT NULL DEFAULT ''")
    if version == 1:  # its documents were numbered by their places in the input
        highest = "SELECT max(row) FROM (SELECT row FROM finished UNION ALL SELECT row FROM current)"
        state.set_note("last_number", state.sql.execute(highest).fetchone()[0])
    state.sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _plain(value: Any) -> object:
    """A field at its default is left out, so that one which a later release adds changes no digest."""
    if not is_dataclass(value):
        return dict(value)
    return {name: item for name, default in _defaults(value.__class__) if (item := getattr(value, name)) != default}


@cache
def _defaults(kind: Any) -> list[tuple[str, object]]:
    return [(one.name, one.default) for one in fields(kind)]


_ENCODER = json.JSONEncoder(default=_plain)
