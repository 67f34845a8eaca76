"""Prefect's cache, keyed on content. Its records hold references only; the batches stay in leakgauge's cache."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from prefect.cache_policies import CachePolicy
from prefect.context import TaskRunContext
from prefect.results import ResultRecord  # type: ignore[attr-defined]

from leakgauge.app.job import Job
from leakgauge.io.storage.cache import Cache
from leakgauge.io.storage.files import write_atomically
from leakgauge.io.storage.hashing import code_version, digest
from leakgauge.runtime.batches import is_reusable


@dataclass
class ByContent(CachePolicy):
    """Step, code version, the input batches' digests, and the settings and models that the step uses."""

    fingerprint: Callable[..., object] = lambda job: None
    """Takes the task's arguments, less its batches."""

    def compute_key(
        self, task_ctx: TaskRunContext, inputs: dict[str, Any], flow_parameters: dict[str, Any], **kwargs: Any
    ) -> str:
        job: Job = inputs["job"]
        batches = [ref["digest"] for ref in inputs.get("parts", ())]
        others = {name: value for name, value in inputs.items() if name != "parts"}
        key = f"{task_ctx.task.name}-{digest([code_version(), batches, self.fingerprint(**others)])}"
        _keep_only_if_sound(job.context.cache, key)
        return key


def _keep_only_if_sound(cache: Cache, key: str) -> None:
    """Prefect would serve a reference to a deleted batch, or to one whose records failed."""
    record = cache.shelf("tasks") / key
    try:
        refs = list(_references(ResultRecord.deserialize(record.read_bytes()).result))
        if refs and all(is_reusable(cache, ref) for ref in refs):
            record.touch()
            return
    except Exception:  # missing, or damaged in any way: both are a miss
        pass
    # Emptied and not deleted, since Prefect would create it readable by all.
    write_atomically(record, b"")


def _references(result: Any) -> Iterator[Any]:
    if isinstance(result, list):
        for item in result:
            yield from _references(item)
    else:
        yield result
