"""What becomes of a review when another run takes its folder."""

import filecmp
import json
import shutil
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.measure.metrics import RunMetrics
from leakgauge.review.decisions import DECISIONS, DecisionLog
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.index import REVIEW_FOLDER
from leakgauge.review.publishing import APPLY_AGAIN, reviewed_metrics
from leakgauge.storage.files import private_folder, write_atomically
from leakgauge.storage.run_folder import METRICS, PRIVATE, RECORDS

_REVIEW = Path(PRIVATE, REVIEW_FOLDER)
_REPLACED = _REVIEW / "replaced"


def carry_over(replaced: Path, folder: Path, metrics: RunMetrics) -> RunMetrics:
    """The new run's metrics, with the earlier review if the records are the same. Otherwise that is set aside."""
    if (replaced / _REPLACED).is_dir():
        shutil.copytree(replaced / _REPLACED, folder / _REPLACED)
    log = replaced / _REVIEW / DECISIONS
    if not log.is_file():
        return metrics
    try:
        earlier = DecisionLog(log)
    except InputError:
        return _set_aside(replaced, folder, metrics)
    old, new = (one / PRIVATE / RECORDS for one in (replaced, folder))
    if metrics.has_nothing_new or not (old.is_file() and filecmp.cmp(old, new, shallow=False)):
        return _set_aside(replaced, folder, metrics) if earlier.history or earlier.exports else metrics
    # The new file has none of the corrections that were applied to the old one.
    lines = [line for line in log.read_bytes().splitlines(keepends=True) if line.endswith(b"\n")]
    events = (line for line in lines if json.loads(line).get("event") != "applied")
    write_atomically(folder / _REVIEW / DECISIONS, b"".join(events))
    metrics = reviewed_metrics(ReviewedRun(folder, is_published=False))
    return _with_warning(metrics, APPLY_AGAIN) if earlier.corrected_records else metrics


def _set_aside(replaced: Path, folder: Path, metrics: RunMetrics) -> RunMetrics:
    name = _REPLACED / str(len(list((folder / _REPLACED).glob("*"))) + 1)
    kept = private_folder(folder / name)
    for path in (replaced / METRICS, replaced / _REVIEW / DECISIONS):
        if path.is_file():
            shutil.copy(path, kept)
    return _with_warning(
        metrics,
        "The results differ from those that a person reviewed in this folder, so that review is in no figure. "
        f"Its decisions and figures are kept in {name.as_posix()}.",
    )


def _with_warning(metrics: RunMetrics, warning: str) -> RunMetrics:
    return metrics.model_copy(update={"warnings": [*metrics.warnings, warning]})
