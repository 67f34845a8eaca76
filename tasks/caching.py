"""Prefect's cache, keyed on content. Its records hold references only; the batches stay in leakgauge's cache."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from prefect.cache_policies import CachePolicy
from prefect.context import TaskRunContext
from prefect.results import ResultRecord  # type: ignore[attr-defined]

from leakgauge.formats.settings import InputSettings
from leakgauge.pipeline.batches import is_reusable
from leakgauge.run.job import Job
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.cache import Cache
from leakgauge.storage.files import write_atomically
from leakgauge.storage.hashing import code_version, digest

# The fingerprints of the steps hold those of these settings that they use. Any other setting is part of every step's
# key, so a new one is never served a stale batch. List it here once the right fingerprints have it.
_SETTINGS_IN_FINGERPRINTS = {
    *InputSettings.model_fields,
    *("entity_labels", "label_aliases", "detector", "allow", "deny", "patterns", "thresholds", "data_summary"),
    *("public_people", "strategy", "label_strategies", "strict_entity_protection", "repair", "corrections"),
    *("judge", "embedded_judge_model", "judge_sample", "matching", "compute_detection_validity", "judge_surrogates"),
    *("models", "roles", "judge_url", "judge_model", "retries", "retry_delay"),
    *("batch_size", "cache_dir", "cache_days"),
}


@dataclass
class ContentCachePolicy(CachePolicy):
    """Step, code version, the input batches' digests, and the settings and models that the step uses."""

    fingerprint: Callable[..., object] = lambda job: None
    """Takes the task's arguments, less its batches."""

    def compute_key(
        self, task_ctx: TaskRunContext, inputs: dict[str, Any], flow_parameters: dict[str, Any], **kwargs: Any
    ) -> str:
        job: Job = inputs["job"]
        batches = [ref["digest"] for ref in inputs.get("parts", ())]
        others = {name: value for name, value in inputs.items() if name != "parts"}
        unlisted = job.settings.model_dump(
            mode="json", include=AnonymizerConfig.model_fields.keys() - _SETTINGS_IN_FINGERPRINTS
        )
        key = f"{task_ctx.task.name}-{digest([code_version(), batches, self.fingerprint(**others), unlisted])}"
        _invalidate_unless_reusable(job.context.cache, key)
        return key


def _invalidate_unless_reusable(cache: Cache, key: str) -> None:
    """Prefect would serve a reference to a deleted batch, or to one whose records failed."""
    record = cache.subfolder("tasks") / key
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
