"""The rows that one run of a series has to process: those whose content no finished run has published."""

import hashlib
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from leakgauge.detect.reviewed import Correction, Corrections
from leakgauge.formats.series.state import State
from leakgauge.model.document import Document
from leakgauge.model.json_values import WrittenNumber
from leakgauge.model.metrics import IncrementCounts

_LEAK, _HARMLESS = "L", "H"
_COMPARE = (
    # Rows that are alike in everything are told apart by their order.
    """INSERT INTO current
       SELECT version, coalesce(name, version), cursor, row, NULL, 1, :run, marks
       FROM (SELECT *, content || '-' || row_number() OVER (PARTITION BY content ORDER BY row) AS version FROM seen)
       LEFT JOIN cursors USING (name)""",
    """UPDATE current SET kind = (
           SELECT CASE WHEN NOT done OR run = :run THEN 'retried'
                       WHEN marks != current.marks AND needs_correcting(marks, current.marks) THEN 'changed'
                       ELSE 'unchanged' END
           FROM finished WHERE version = current.version)""",
    """UPDATE current SET (run, marks) = (SELECT run, marks FROM finished WHERE version = current.version)
       WHERE kind = 'unchanged'""",
    # These were not read, on their cursors' word.
    """INSERT INTO current
       SELECT version, name, cursor, NULL, 'unchanged', 1, run, marks FROM finished JOIN cursors USING (name, cursor)
       WHERE done AND name NOT IN (SELECT name FROM current)""",
    "CREATE TEMP TABLE gone AS SELECT name FROM finished WHERE version NOT IN (SELECT version FROM current)",
    "UPDATE current SET kind = CASE WHEN name IN gone THEN 'changed' ELSE 'new' END WHERE kind IS NULL",
    "CREATE TEMP TABLE due (row INTEGER PRIMARY KEY, version TEXT)",
    "INSERT INTO due SELECT row, version FROM current WHERE kind != 'unchanged'",
)


class Increment:
    """Everything stays in SQLite, so memory does not grow with the input."""

    def __init__(
        self,
        state: State,
        setup: object,
        restarted: str | None = None,
        run_id: str | None = None,
        corrections: Corrections | None = None,
    ) -> None:
        """`setup` is what shapes the output. When it changes, every row comes again.

        A retry has the `run_id` of its earlier attempt, whose rows it takes again so that its output is whole.
        """
        self.state, self._sql = state, state.sql
        self._run = state.digest(run_id or uuid.uuid4().hex)[:16]
        self.corrections = corrections or Corrections()
        self._corrections_digest = state.digest(self.corrections.fingerprint())
        self.offset = 0
        """What is added to a row's place in the input, to give its number."""
        self.notes = {"key": state.digest("key"), "setup": state.digest(setup)}
        self.is_committed = False
        self.is_first = state.note("key") is None
        changed = [name for name, value in self.notes.items() if state.note(name) != value]
        why = {"key": "the key has changed", "setup": "the settings that shape the output have changed"}
        restarted = restarted if self._sql.execute("SELECT 1 FROM finished").fetchone() else None
        self.restarted = None if self.is_first else why[changed[0]] if changed else restarted
        self._sql.execute("DELETE FROM current")
        self._sql.execute("CREATE TEMP TABLE seen (row INTEGER PRIMARY KEY, content TEXT, name TEXT, marks TEXT)")
        self._sql.create_function("needs_correcting", 2, needs_correcting)
        self._sql.execute("CREATE TEMP TABLE cursors (name TEXT PRIMARY KEY, cursor TEXT) WITHOUT ROWID")
        if self.restarted:
            # Under this name it is out of sight, and the stored one stays as it is until this run finishes.
            self._sql.execute("CREATE TEMP TABLE finished AS SELECT * FROM main.finished WHERE 0")

    def is_current(self, row_id: str, cursor: object) -> bool:
        """Notes the row's cursor, and says whether the last finished run published the row with that one.

        Other corrections may apply to any row, so under them no cursor is the same.
        """
        name = self._name(row_id)
        noted = None if cursor is None else self.state.digest([row_id, cursor, self._corrections_digest])
        self._sql.execute("REPLACE INTO cursors VALUES (?, ?)", [name or "", noted])
        query = "SELECT 1 FROM finished WHERE name = ? AND cursor = ? AND done AND run IS NOT ?"
        return bool(self._sql.execute(query, [name, noted, self._run]).fetchone())

    def compare(self, documents: Iterable[Document], *, has_ids: bool) -> None:
        """Call this once, with everything that was read. Without ids, a changed row is a deleted and a new one."""
        rows = (self._describe(list(row), has_ids) for _, row in groupby(documents, attrgetter("row")))
        with self.state.transaction():
            self._sql.executemany("INSERT INTO seen VALUES (?, ?, ?, ?)", rows)
            for statement in _COMPARE:
                self._sql.execute(statement, {"run": self._run})

    def number_on(self) -> None:
        """Give the due rows numbers that no earlier night used. A retry of the same rows keeps theirs."""
        first, last = self._sql.execute("SELECT min(row), max(row) FROM due").fetchone()
        if first is None:
            return
        numbered = self.state.digest([self._run, self.fingerprint(), _hash(self.due_versions())])
        used = int(self.state.note("last_number") or 0)
        self.offset = used - last if numbered == self.state.note("numbered") else max(used + 1 - first, 0)
        self.notes |= {"numbered": numbered, "last_number": str(last + self.offset)}

    def count_repeated(self) -> int:
        """The rows of this run's earlier attempt that it takes again."""
        query = "SELECT count(*) FROM main.finished WHERE run = ? AND version IN (SELECT version FROM due)"
        return int(self._sql.execute(query, [self._run]).fetchone()[0])

    @cached_property
    def counts(self) -> IncrementCounts:
        kinds = dict(self._sql.execute("SELECT kind, count(*) FROM current GROUP BY kind"))
        gone = "SELECT count(*) FROM gone WHERE name NOT IN (SELECT name FROM current WHERE kind = 'changed')"
        return IncrementCounts(**kinds, deleted=self._sql.execute(gone).fetchone()[0], restarted=self.restarted)

    def fingerprint(self) -> str:
        """Of which rows are due."""
        return _hash(row for (row,) in self._sql.execute("SELECT row FROM due ORDER BY row"))

    def is_due(self, row: int) -> bool:
        return bool(self._sql.execute("SELECT 1 FROM due WHERE row = ?", [row]).fetchone())

    def mark_failed(self, numbers: Iterable[int]) -> None:
        update = "UPDATE current SET done = 0 WHERE version = (SELECT version FROM due WHERE row = ?)"
        self._sql.executemany(update, ([number - self.offset] for number in numbers))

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

    def _describe(self, documents: list[Document], has_ids: bool) -> tuple[int, str, str | None, str]:
        """A row's place in the input is no part of its content, and an error's text names that place."""
        row_id = documents[0].id if has_ids else ""
        content: list[object] = [
            replace(one, key=0, row=0, subject_row=0, typed=(), id=row_id, error=one.error and "failed")
            for one in documents
        ]
        content += _written_numbers(dict(documents[0].extra))
        marks = describe_marks(documents, self.corrections, self.state.digest)
        return documents[0].row, self.state.digest(content), self._name(row_id), marks


def remember_leaks(state: State, given: Corrections) -> Corrections:
    """With the leaks that the series' earlier runs were given, which hold until a review calls them harmless."""
    noted = state.sealed_note("leaks") or ()
    earlier = [Correction(value, label, False, context and tuple(context)) for value, label, context in noted]
    repeated = set(given.all)
    both = Corrections([*(one for one in earlier if one not in repeated), *given.all])
    if both:
        state.set_sealed_note("leaks", [[one.value, one.label, one.context] for one in both.all if not one.harmless])
    return both


def describe_marks(documents: Iterable[Document], corrections: Corrections, digest: Callable[[object], str]) -> str:
    """A word for each place of the row that a review corrects."""
    marks = []
    for document in documents if corrections else ():
        places = corrections.places_in(document.text)
        for kind, spans in ((_LEAK, places.leaks), (_HARMLESS, [*places.harmless_here, *places.harmless_values])):
            marks += [kind + digest([document.column, span.start, span.end]) for span in spans]
    return " ".join(marks)


def needs_correcting(published: str, now: str) -> bool:
    """A run that merely lacks earlier corrections must not bring a marked leak back."""
    before, after = {*published.split()}, {*now.split()}
    dropped = {mark[0] for mark in before - after}
    return bool(after - before) or dropped == {_HARMLESS}


def _written_numbers(value: object) -> Iterator[str]:
    """A digest would see only the digits that a float has."""
    if isinstance(value, WrittenNumber):
        yield value.written
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _written_numbers(item)


def _hash(items: Iterable[object]) -> str:
    whole = hashlib.sha256()
    for item in items:
        whole.update(f"{item} ".encode())
    return whole.hexdigest()
