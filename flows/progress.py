"""How far a run has come, for the UI and for the terminal."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import cast
from uuid import UUID

from prefect.artifacts import create_progress_artifact, update_progress_artifact

listener: ContextVar[Callable[[str, int, int], None]] = ContextVar("listener", default=lambda *_: None)
"""Called with the stage's name, the records done and all records."""
_SECONDS_BETWEEN_UPDATES = 1


class Progress:
    def __init__(self, key: str) -> None:
        self._artifact = cast(UUID, create_progress_artifact(0, key=key, description="Records done"))
        self._updated_at = 0.0

    def show(self, stage: str, done: int, total: int, *, in_ui: bool = False) -> None:
        listener.get()(stage, done, total)
        if in_ui and (done == total or time.monotonic() - self._updated_at > _SECONDS_BETWEEN_UPDATES):
            self._updated_at = time.monotonic()
            update_progress_artifact(self._artifact, 100 * done / total)
