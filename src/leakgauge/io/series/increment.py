"""The rows that one run of a series has to process: those whose content no finished run has published."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from leakgauge.core.metrics.provenance import IncrementCounts
from leakgauge.core.records import Record
from leakgauge.io.series.state import State

_COMPARE = (
    # Rows that are alike in everything are told apart by their order.
    """INSERT INTO current
       SELECT version, coalesce(name, version), cursor, row, NULL, 1
       FROM (SELECT *, content || '-' || row_number() OVER (PARTITION BY content ORDER BY row) AS version FROM seen)
       LEFT JOIN cursors USING (name)""",
    """UPDATE current SET kind = (
           SELECT CASE WHEN done THEN 'unchanged' ELSE 'retried' END FROM finished WHERE version = current.version)""",
    # These were not read, on their cursors' word.
    """INSERT INTO current
       SELECT version, name, cursor, NULL, 'unchanged', 1 FROM finished JOIN cursors USING (name, cursor)
       WHERE done AND name NOT IN (SELECT name FROM current)""",
    "CREATE TEMP TABLE gone AS SELECT name FROM finished WHERE version NOT IN (SELECT version FROM current)",
    "UPDATE current SET kind = CASE WHEN name IN gone THEN 'changed' ELSE 'new' END WHERE kind IS NULL",
    "CREATE TEMP TABLE due (row INTEGER PRIMARY KEY, version TEXT)",
    "INSERT INTO due SELECT row, version FROM current WHERE kind != 'unchanged'",
)


class Increment:
    """Everything stays in SQLite, so memory does not grow with the input."""

    def __init__(self, state: State, setup: object, restarted: str | None = None) -> None:
        """`setup` is what shapes the output. When it changes, every row comes again."""
        self.state, self._sql = state, state.sql
        self.notes = {"key": state.digest("key"), "setup": state.digest(setup)}
        self.is_committed = False
        self.is_first = state.note("key") is None
        changed = [name for name, value in self.notes.items() if state.note(name) != value]
        why = {"key": "the key has changed", "setup": "the settings that shape the output have changed"}
        restarted = restarted if self._sql.execute("SELECT 1 FROM finished").fetchone() else None
        self.restarted = None if self.is_first else why[changed[0]] if changed else restarted
        self._sql.execute("DELETE FROM current")
        self._sql.execute("CREATE TEMP TABLE seen (row INTEGER PRIMARY KEY, content TEXT, name TEXT)")
        self._sql.execute("CREATE TEMP TABLE cursors (name TEXT PRIMARY KEY, cursor TEXT) WITHOUT ROWID")
        if self.restarted:
            # Under this name it is out of sight, and the stored one stays as it is until this run finishes.
            self._sql.execute("CREATE TEMP TABLE finished AS SELECT * FROM main.finished WHERE 0")

    def is_current(self, row_id: str, cursor: object) -> bool:
        """Notes the row's cursor, and says whether the last finished run published the row with that one."""
        name, noted = self._name(row_id), None if cursor is None else self.state.digest([row_id, cursor])
        self._sql.execute("REPLACE INTO cursors VALUES (?, ?)", [name or "", noted])
        query = "SELECT 1 FROM finished WHERE name = ? AND cursor = ? AND done"
        return bool(self._sql.execute(query, [name, noted]).fetchone())

    def compare(self, records: Iterable[Record], *, has_ids: bool) -> None:
        """Call this once, with everything that was read. Without ids, a changed row is a deleted and a new one."""
        rows = (self._describe(list(row), has_ids) for _, row in groupby(records, attrgetter("row")))
        with self.state.transaction():
            self._sql.executemany("INSERT INTO seen VALUES (?, ?, ?)", rows)
            for statement in _COMPARE:
                self._sql.execute(statement)

    @cached_property
    def counts(self) -> IncrementCounts:
        kinds = dict(self._sql.execute("SELECT kind, count(*) FROM current GROUP BY kind"))
        gone = "SELECT count(*) FROM gone WHERE name NOT IN (SELECT name FROM current WHERE kind = 'changed')"
        return IncrementCounts(**kinds, deleted=self._sql.execute(gone).fetchone()[0], restarted=self.restarted)

    def fingerprint(self) -> str:
        """Of which rows are due."""
        rows = hashlib.sha256()
        for (row,) in self._sql.execute("SELECT row FROM due ORDER BY row"):
            rows.update(b"%d " % row)
        return rows.hexdigest()

    def is_due(self, row: int) -> bool:
        return bool(self._sql.execute("SELECT 1 FROM due WHERE row = ?", [row]).fetchone())

    def mark_failed(self, rows: Iterable[int]) -> None:
        update = "UPDATE current SET done = 0 WHERE version = (SELECT version FROM due WHERE row = ?)"
        self._sql.executemany(update, ([row] for row in rows))

    def commit(self) -> None:
        self.state.commit(**self.notes)
        self.is_committed = True

    def ids_are_unique(self) -> bool:
        """An empty id counts as none."""
        query = "SELECT count(*) = count(DISTINCT nullif(name, version)) FROM current"
        return bool(self._sql.execute(query).fetchone()[0])

    def due_versions(self) -> Iterator[str]:
        """No statement stays open: after a write that broke off, it would keep the state from being committed."""
        row = 0
        while found := self._sql.execute("SELECT * FROM due WHERE row > ? ORDER BY row LIMIT 500", [row]).fetchall():
            yield from (version for _, version in found)
            row = found[-1][0]

    def is_unchanged(self, id_or_version: str) -> bool:
        query = "SELECT 1 FROM current WHERE (name = ? OR version = ?) AND kind = 'unchanged'"
        return bool(self._sql.execute(query, [self._name(id_or_version), id_or_version]).fetchone())

    def _name(self, row_id: str) -> str | None:
        return self.state.digest(row_id) if row_id else None

    def _describe(self, records: list[Record], has_ids: bool) -> tuple[int, str, str | None]:
        """A row's place in the input is no part of its content, and an error's text names that place."""
        row_id = records[0].id if has_ids else ""
        content = [
            replace(one, key=0, row=0, subject_row=0, id=row_id, error=one.error and "failed") for one in records
        ]
        return records[0].row, self.state.digest(content), self._name(row_id)
