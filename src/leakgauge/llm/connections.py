"""The endpoints of a run, shared by all of its batches in one process."""

import threading
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from leakgauge.llm.settings import ModelSettings
from leakgauge.storage.cache import Cache

if TYPE_CHECKING:
    from leakgauge.llm.endpoint import Endpoint

_lock = threading.Lock()


@dataclass
class _Connections:
    endpoints: dict[str, "Endpoint"] = field(default_factory=dict)
    stop: threading.Event = field(default_factory=threading.Event)


@lru_cache(maxsize=32)
def _of_run(run_id: str) -> _Connections:
    return _Connections()


def connect(run_id: str, alias: str, model: ModelSettings, api_key: str, cache: Cache) -> "Endpoint":
    from leakgauge.llm.endpoint import Endpoint

    name = alias + model.model_dump_json()
    with _lock:
        run = _of_run(run_id)
        if name not in run.endpoints:
            run.endpoints[name] = Endpoint(alias, model, api_key, cache, run.stop)
        return run.endpoints[name]


def disconnect(run_id: str) -> None:
    """Requests that still wait fail at once, so an interrupted run ends soon."""
    with _lock:
        run = _of_run(run_id)
        run.stop.set()
        for endpoint in run.endpoints.values():
            endpoint.close()
