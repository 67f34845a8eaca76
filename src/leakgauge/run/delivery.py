"""Where a run's results go, and what publishing does beyond the local folder, in an order that a kill cannot spoil.

1. The state notes the run as pending.
2. The output table is committed. Doing that twice changes nothing.
3. The files appear, and `metrics.json` last. From here on the run is finished.
4. The state is committed. If a kill comes first, the next run finds `metrics.json` and does it.
"""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from filelock import FileLock

from leakgauge.errors import SettingsError
from leakgauge.formats.addresses import check_addresses, is_remote, is_sql, join
from leakgauge.formats.remote.transfer import check_remote_folder, upload_run
from leakgauge.formats.series.increment import Increment
from leakgauge.formats.series.state import State
from leakgauge.measure.history.earlier import published_run, set_aside
from leakgauge.measure.metrics import Metrics, RunMetrics
from leakgauge.report.lines import read_lines
from leakgauge.review.folder import read_metrics
from leakgauge.storage.files import home, private_folder
from leakgauge.storage.hashing import digest
from leakgauge.storage.run_folder import PRIVATE, RECORDS, check_run_folder, remove_private

if TYPE_CHECKING:
    from leakgauge.run.database import TableOutput

_IN_TABLE = "in_table"
"""The state's note of the last finished run's id, if its rows went to the output table."""


@dataclass(frozen=True)
class Destination:
    """The results are always written to a local folder first."""

    folder: Path
    remote: str | None = None
    """Gets everything but private/."""
    remote_private: str | None = None
    """Gets everything. The local folder then keeps no private/."""

    @classmethod
    def of(cls, out: str | Path, private_out: str | None = None, subfolder: str = "") -> Self:
        check_addresses(out)
        if is_sql(out):
            raise SettingsError("--out is a folder, for the figures and the report. Name a table with --out-table.")
        if not is_remote(out):
            if private_out:
                raise SettingsError("--private-out goes with a remote --out. A local one holds private/ itself.")
            return cls(Path(out, subfolder).expanduser().absolute())
        remote = join(str(out), subfolder).rstrip("/")
        if private_out and not is_remote(private_out):
            return cls(Path(private_out, subfolder).expanduser().absolute(), remote)
        base = str(out).rstrip("/")
        name = f"{re.sub(r'[^A-Za-z0-9]+', '-', base)[:60]}-{digest(base)[:8]}"
        remote_private = join(private_out, subfolder).rstrip("/") if private_out else None
        return cls(home() / "runs" / name / subfolder, remote, remote_private)

    @property
    def address(self) -> str:
        """Where `metrics.json` says that the run is finished."""
        return self.remote or str(self.folder)

    def check(self, given: str | Path) -> None:
        check_run_folder(self.folder, [])
        for address in filter(None, (self.remote, self.remote_private)):
            check_remote_folder(address, str(given) if is_remote(given) else None)
            private_folder(self.folder)

    def upload(self) -> None:
        """The output of a run that failed a gate never goes to --out, where others would take it for released."""
        with_output = bool(self.remote) and not self._failed_a_gate()
        if self.remote_private:
            is_apart = self.remote_private != self.remote
            upload_run(self.folder, self.remote_private, with_private=True, with_output=with_output or is_apart)
            remove_private(self.folder)
        if self.remote and self.remote != self.remote_private:
            upload_run(self.folder, self.remote, with_private=False, with_output=with_output)

    def describe(self, name: str = "") -> str:
        """For a remote run, or for one of its outputs."""
        private = join(self.remote_private or str(self.folder), f"{name}/{PRIVATE}".lstrip("/"))
        results = f"The results are in {join(self.address, name)}"
        if self._failed_a_gate():
            results = (
                f"A gate did not pass, so only the figures and the report are in {join(self.address, name)}, "
                f"and the output stays in {self.folder / name}"
            )
        return f"{results}. What holds personal data is in {private}"

    def _failed_a_gate(self) -> bool:
        return read_metrics(self.folder).gates.failed


@dataclass(frozen=True, repr=False)
class Delivery:
    destination: Destination
    increment: Increment | None = None
    table: "TableOutput | None" = None

    def locked(self) -> AbstractContextManager[object]:
        """No other run may replace the local folder while it is being uploaded."""
        return FileLock(self.destination.folder / ".leakgauge-upload") if self.destination.remote else nullcontext()

    def prepare(self, staging: Path, metrics: Metrics) -> None:
        """A run that failed a gate leaves the table and the state alone, so that its rows meet the gate again."""
        increment, destination = self.increment, self.destination
        is_done = increment and increment.is_committed  # the task is being tried again
        if not (metrics.gates.failed or is_done):
            if increment:
                self._note_pending(increment, staging, metrics)
            if self.table:
                self.table.write(staging, increment)
        with_private = [str(destination.folder), *filter(None, [destination.remote_private])]
        stands_for, is_withheld = partial(self._stands_for, metrics), bool(destination.remote) and metrics.gates.failed
        set_aside(destination.address, with_private, staging, stands_for, brings_output=not is_withheld)

    def finish(self, metrics: Metrics) -> None:
        self.destination.upload()
        if self.increment and not (metrics.gates.failed or self.increment.is_committed):
            self.increment.commit()

    def _note_pending(self, increment: Increment, staging: Path, metrics: Metrics) -> None:
        increment.notes[_IN_TABLE] = metrics.run.id if self.table else ""
        with increment.state.transaction():
            increment.mark_failed(_failed_rows(staging) if metrics.has_failures else ())
            increment.state.set_pending(
                address=self.destination.address,
                started_at=metrics.run.started_at,
                table="yes" if self.table else "",
                **increment.notes,
            )

    def _stands_for(self, metrics: Metrics, night: RunMetrics) -> bool:
        """Whether no row of the night that the folder holds is lost with its files."""
        if night.run == metrics.run:
            return True
        if not (self.increment and night.incremental):
            return False
        if self.table and night.run.id == self.increment.state.note(_IN_TABLE):
            return True
        is_retry = night.run.id == metrics.run.id and not metrics.gates.failed
        return is_retry and self.increment.count_repeated() == night.incremental.processed


def recover(state: State) -> None:
    """Settle a run that stopped while it was publishing."""
    if (pending := state.pending()) is None:
        return
    table_written = bool(pending.pop("table", True))
    published = published_run(pending.pop("address")) if pending else None
    if published and published.run.started_at == pending.pop("started_at"):
        state.commit(**pending)
        return
    if table_written and pending.get("setup") != state.note("setup"):
        state.set_note("setup", "unknown")  # the table may hold rows of either setup
    state.abandon(table_written=table_written)


def _failed_rows(folder: Path) -> Iterator[int]:
    return (line["row"] for line in read_lines(folder / PRIVATE / RECORDS) if line["error"])
