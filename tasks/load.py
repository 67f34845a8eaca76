"""The load task."""

from leakgauge.pipeline.batches import BatchRef, store_batch
from leakgauge.run.job import Job
from leakgauge.tasks.running import attempt, cached_task


@cached_task(lambda job: job.load_fingerprint)
def load(job: Job) -> list[list[BatchRef]]:
    """Stream the input into stored batches."""
    with attempt(job, "load") as context:
        loaded = [
            [store_batch(context.cache, part, records=len(part.frames["records"])) for part in parts]
            for parts in job.plan.batches()
        ]
        if loaded and job.input_has_changed():  # the cache key describes the file as it was before
            loaded[0][0]["reusable"] = False
        return loaded
