"""What publishing does beyond the local folder, in an order that a kill cannot spoil.

1. The state notes the run as pending.
2. The output table is committed. Doing that twice changes nothing.
3. The files appear, and `metrics.json` last. From here on the run is finished.
4. The state is committed. If a kill comes first, the next run finds `metrics.json` and does it.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from leakgauge.app.destination import Destination
from leakgauge.core.metrics.run import Metrics
from leakgauge.io.run_folder import PRIVATE, RECORDS
from leakgauge.io.series.earlier import published_run, set_aside
from leakgauge.io.series.increment import Increment
from leakgauge.io.series.state import State
from leakgauge.results.review.index import read_lines

if TYPE_CHECKING:
    from leakgauge.app.database import TableOutput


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
        increment = self.increment
        if increment and increment.is_committed:  # the task is being tried again
            return
        if increment and not metrics.gates.failed:
            with increment.state.transaction():
                increment.mark_failed(_failed_rows(staging) if metrics.has_failures else ())
                increment.state.set_pending(
                    address=self.destination.address,
                    started_at=metrics.run.started_at,
                    table="yes" if self.table else "",
                    **increment.notes,
                )
        if self.table and not metrics.gates.failed:
            self.table.write(staging, increment)
        if increment and not self.table:
            set_aside(self.destination.address, metrics.run.started_at)

    def finish(self, metrics: Metrics) -> None:
        self.destination.upload()
        if self.increment and not (metrics.gates.failed or self.increment.is_committed):
            self.increment.commit()


def recover(state: State) -> None:
    """Settle a run that stopped while it was publishing."""
    if (pending := state.pending()) is None:
        return
    published = published_run(pending["address"]) if pending else None
    if published and published.run.started_at == pending["started_at"]:
        state.commit(key=pending["key"], setup=pending["setup"])
        return
    table_written = bool(pending.get("table", True))
    if table_written and pending.get("setup") != state.note("setup"):
        state.set_note("setup", "unknown")  # the table may hold rows of either setup
    state.abandon(table_written=table_written)


def _failed_rows(folder: Path) -> Iterator[int]:
    return (line["row"] for line in read_lines(folder / PRIVATE / RECORDS) if line["error"])
