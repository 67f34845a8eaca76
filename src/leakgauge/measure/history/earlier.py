"""Output that a later run into the same folder must not delete, such as an incremental night, which comes once."""

import json
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats.addresses import join
from leakgauge.formats.documents.folder import FILES
from leakgauge.formats.remote.place import Place, open_place
from leakgauge.formats.remote.transfer import listed_outputs
from leakgauge.measure.metrics import RunMetrics, parse_run
from leakgauge.storage.files import private_folder
from leakgauge.storage.run_folder import METRICS, PRIVATE, RECORDS

EARLIER = "earlier"
_IDS = "ids.jsonl"


def published_run(address: str) -> RunMetrics | None:
    with open_place(address) as place:
        return _metrics(place)


def set_aside(
    address: str,
    with_private: Sequence[str],
    staging: Path,
    is_replaced: Callable[[RunMetrics], bool] = lambda night: False,
    *,
    brings_output: bool = True,
) -> None:
    """Move an uncollected night to a folder under earlier/, unless the run in `staging` stands for it.

    If that run brings no output to the address, any output that passed its gates is moved too.

    Its list of inputs may name people. So that goes to private/earlier/, where it stays as long as the night does.
    `with_private` are the run's folders that may hold its private/.
    """
    with open_place(address) as place:
        night = _metrics(place)
        names = [name for name in listed_outputs(place) if name not in (METRICS, PRIVATE)]
        is_needed = night and (_is_only_copy(night) or not (brings_output or night.gates.failed))
        if night and is_needed and _has_output(names) and not is_replaced(night):
            for folder in with_private:
                _keep_list_of_inputs(folder, night)
            target = place / EARLIER / _folder_name(night)
            for name in names:
                (place / name).copy_to(target / name)
            (place / METRICS).move_to(target / METRICS)  # so it is finished in one of the two places at any moment
        uncollected = {*(place / EARLIER).entries()} if (place / EARLIER).kind() == "directory" else set()
    for folder in with_private if uncollected else ():
        _hand_down_lists(folder, uncollected, staging / PRIVATE / EARLIER)


def check_nothing_private_is_lost(address: str) -> None:
    """Output that reveals values is in private/, which is never set aside."""
    with open_place(address) as place:
        metrics = _metrics(place)
        if metrics and _is_only_copy(metrics) and _has_output((place / PRIVATE).entries()):
            raise InputError(
                f"{join(address, PRIVATE)} holds the last run's output: move it away, or name another folder."
            )


def _keep_list_of_inputs(address: str, night: RunMetrics) -> None:
    with open_place(address) as place:
        private, found = place / PRIVATE, _metrics(place)
        if not found or found.run != night.run:
            return
        names, target = private.entries(), private / EARLIER / _folder_name(night)
        if FILES in names:
            (private / FILES).copy_to(target / FILES)
        elif RECORDS in names:
            with (private / RECORDS).open() as lines:
                ids = {line["row"]: line["id"] for line in map(json.loads, lines)}
            listing = "".join(json.dumps({"row": row, "id": name}) + "\n" for row, name in ids.items())
            (target / _IDS).write(listing.encode())


def _hand_down_lists(address: str, nights: set[str], target: Path) -> None:
    with open_place(address) as place:
        lists = place / PRIVATE / EARLIER
        for night in nights.intersection(lists.entries()):
            for name in (lists / night).entries():
                (file := private_folder(target / night) / name).touch(mode=0o600)
                (lists / night / name).download(file)


def _folder_name(night: RunMetrics) -> str:
    return f"{datetime.fromisoformat(night.run.started_at):%Y-%m-%d-%H%M%S}-{night.run.id[-8:]}"


def _has_output(names: Iterable[str]) -> bool:
    return any(name.startswith("anonymized") for name in names)


def _metrics(place: Place) -> RunMetrics | None:
    content = (place / METRICS).read()
    try:
        return parse_run(json.loads(content)) if content else None
    except ValueError:
        return None


def _is_only_copy(metrics: RunMetrics) -> bool:
    """The rows of a run that failed a gate come again, but not if it was a later review that failed it."""
    is_reviewed = metrics.estimate.basis == "review"
    return bool(metrics.incremental and metrics.records.total and (is_reviewed or not metrics.gates.failed))
