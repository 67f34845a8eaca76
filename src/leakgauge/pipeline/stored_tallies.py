"""Each task leaves its tally in the cache, which is all that Dask workers share with the flow."""

import json
import uuid

from leakgauge.pipeline.context import Context
from leakgauge.storage.tally import Tally


def record_tally(context: Context) -> None:
    if entries := context.tally.entries():
        context.cache.put("journal", f"{context.run_id}-{uuid.uuid4().hex}", json.dumps(entries).encode())


def collect_tally(context: Context) -> Tally:
    """The flow's own tally, and those of its tasks."""
    entries = context.tally.entries()
    for path in context.cache.subfolder("journal").glob(f"{context.run_id}-*"):
        entries += json.loads(context.cache.get("journal", path.name) or "[]")
    return Tally(entries)


def discard_tallies(context: Context) -> None:
    for path in context.cache.subfolder("journal").glob(f"{context.run_id}-*"):
        path.unlink(missing_ok=True)
