"""The load task."""

from collections.abc import Sequence

from leakgauge.model.document import Document
from leakgauge.pipeline.batches import BatchRef, store_documents
from leakgauge.pipeline.schemas import validate_documents
from leakgauge.run.job import Job
from leakgauge.storage.cache import Cache
from leakgauge.tasks.running import attempt, cached_task


@cached_task(lambda job: job.load_fingerprint)
def load(job: Job) -> list[list[BatchRef]]:
    """Stream the input into stored batches."""
    with attempt(job, "load") as context:
        loaded = [[_store(context.cache, documents) for documents in parts] for parts in job.plan.batches()]
        if loaded and job.input_has_changed():  # the cache key describes the file as it was before
            loaded[0][0]["reusable"] = False
        return loaded


def _store(cache: Cache, documents: Sequence[Document]) -> BatchRef:
    validate_documents(documents)
    return store_documents(cache, documents)
