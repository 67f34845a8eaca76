"""An incremental run's rows are published once, so the next run into the same folder must not replace them."""

import json
from collections.abc import Iterable
from datetime import datetime

from leakgauge.config.addresses import join
from leakgauge.core.metrics.run import RunMetrics
from leakgauge.errors import InputError
from leakgauge.io.remote.place import Place, open_place
from leakgauge.io.remote.upload import listed_outputs
from leakgauge.io.run_folder import METRICS, PRIVATE

EARLIER = "earlier"


def published_run(address: str) -> RunMetrics | None:
    with open_place(address) as place:
        return _metrics(place)


def set_aside(address: str, started_at: str) -> None:
    """Move an uncollected run to a folder under earlier/. `started_at` is of the run that takes its place."""
    with open_place(address) as place:
        metrics = _metrics(place)
        names = [name for name in listed_outputs(place) if name not in (METRICS, PRIVATE)]
        if not (metrics and _has_output(names) and _is_only_copy(metrics)) or metrics.run.started_at == started_at:
            return
        time = datetime.fromisoformat(metrics.run.started_at)
        target = place / EARLIER / f"{time:%Y-%m-%d-%H%M%S}-{metrics.run.id[-8:]}"
        for name in names:
            (place / name).copy_to(target / name)
        (place / METRICS).move_to(target / METRICS)  # so the run is finished in one of the two places at any moment


def check_nothing_private_is_lost(address: str) -> None:
    """Output that reveals values is in private/, which is never set aside."""
    with open_place(address) as place:
        metrics = _metrics(place)
        if metrics and _is_only_copy(metrics) and _has_output((place / PRIVATE).entries()):
            raise InputError(
                f"{join(address, PRIVATE)} holds the last run's output: move it away, or name another folder."
            )


def _has_output(names: Iterable[str]) -> bool:
    return any(name.startswith("anonymized") for name in names)


def _metrics(place: Place) -> RunMetrics | None:
    content = (place / METRICS).read()
    try:
        return RunMetrics.model_validate(json.loads(content)) if content else None
    except ValueError:
        return None


def _is_only_copy(metrics: RunMetrics) -> bool:
    """The rows of a run that failed a gate come again."""
    return bool(metrics.incremental and metrics.records.total and not metrics.gates.failed)
