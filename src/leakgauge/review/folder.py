"""A finished run's folder, opened for review."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock

from leakgauge.errors import InputError
from leakgauge.measure.metrics import Metrics, RankedMetrics, RunMetrics, parse_metrics
from leakgauge.report.lines import RecordLine
from leakgauge.report.private import offered_labels
from leakgauge.review.corrected import CORRECTED, Corrected
from leakgauge.review.decisions import DECISIONS, DecisionLog
from leakgauge.review.index import REVIEW_FOLDER, PassageIndex, read_summary, write_index
from leakgauge.storage.run_folder import LOCK, METRICS, PRIVATE, RECORDS, RUN_MARKER


def read_metrics(folder: Path) -> Metrics:
    try:
        return parse_metrics(json.loads((folder / METRICS).read_bytes()))
    except (OSError, ValueError, TypeError):
        raise InputError(f"{folder} is not the output folder of a finished run or audit.") from None


def read_run(folder: Path) -> RunMetrics:
    metrics = read_metrics(folder)
    if isinstance(metrics, RankedMetrics):
        choices = ", ".join(str(folder / name) for name in metrics.outputs)
        raise InputError(f"{folder} ranks several outputs. Name one of them: {choices}.")
    return metrics


class ReviewedRun:
    def __init__(self, folder: Path, *, is_published: bool = True) -> None:
        """The run that is still publishing a folder holds its lock already."""
        self.folder = folder.expanduser()
        self.metrics = read_run(self.folder)
        self.labels = offered_labels(self.metrics)
        self.records = self.folder / PRIVATE / RECORDS
        if not self.records.is_file():
            raise InputError(f"{self.records} is gone, and a review needs the records that it held.")
        above = self.folder.resolve().parent
        is_ranked = not (self.folder / RUN_MARKER).exists() and (above / RUN_MARKER).exists()
        self.ranking_folder = above if is_ranked else None
        self._lock = FileLock((self.ranking_folder or self.folder) / LOCK) if is_published else nullcontext()
        self._corrected: tuple[tuple[int, int], Corrected] | None = None
        with self._lock:
            while (summary := read_summary(self.records, self.metrics)) is None:
                write_index(self.records, self.metrics)
            self.index = PassageIndex(self.records, summary)
            self.log = DecisionLog(self.records.with_name(REVIEW_FOLDER) / DECISIONS, summary.digest)

    @property
    def is_audit(self) -> bool:
        return self.metrics.run.flow == "audit"

    @property
    def reveals_values(self) -> bool:
        """The output of `annotate` hides nothing, and is kept with the private files."""
        return any(self.records.parent.glob("anonymized*"))

    @property
    def corrected(self) -> Corrected | None:
        """None until corrections are applied. Another command may apply them at any time."""
        path = self.records.with_name(REVIEW_FOLDER) / CORRECTED
        if not path.exists():
            return None
        version = (status := path.stat()).st_ino, status.st_mtime_ns
        if self._corrected is None or self._corrected[0] != version:
            self._corrected = version, Corrected.read(path)
        return self._corrected[1]

    def shared_line(self, line: RecordLine) -> RecordLine:
        """A record's line as the anonymized file has it now, with the corrections that were applied."""
        return corrected.line_for(line) if (corrected := self.corrected) else line

    @contextmanager
    def locked(self) -> Iterator[None]:
        """It keeps out other review commands, and a run that would publish into the folder."""
        with self._lock:
            summary = read_summary(self.records, self.metrics)
            if summary is None or summary.run != self.index.summary.run:
                raise InputError(f"Another run has replaced the one in {self.folder}. Start the review again.")
            self.log.refresh()
            yield
