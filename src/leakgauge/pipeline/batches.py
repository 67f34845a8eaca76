"""Batches in the cache, named by their content."""

import hashlib
from typing import TypedDict

from leakgauge.errors import StepError
from leakgauge.pipeline.schemas.batch import Batch
from leakgauge.storage.cache import Cache


class BatchRef(TypedDict):
    """All that Prefect sees of a batch."""

    digest: str
    records: int
    reusable: bool
    """False when trying again might give a better result."""


def store_batch(cache: Cache, batch: Batch, *, records: int, reusable: bool = True) -> BatchRef:
    content = batch.to_bytes()
    name = hashlib.sha256(content).hexdigest()
    cache.put("batches", name, content)
    return {"digest": name, "records": records, "reusable": reusable}


def fetch_batch(cache: Cache, *refs: BatchRef) -> Batch:
    """Join the steps' results for one batch of records."""
    parts = []
    for ref in refs:
        content = cache.get("batches", ref["digest"])
        if content is None:
            raise StepError("A cached batch is gone, or cache_dir is not shared with this worker. Run again.")
        parts.append(Batch.from_bytes(content))
    return Batch.join(parts)


def is_reusable(cache: Cache, ref: BatchRef) -> bool:
    return ref["reusable"] and cache.get("batches", ref["digest"]) is not None
