"""Score one file against another."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from leakgauge.measure import score_files as files
from leakgauge.tasks.guard import guarded

# Hashing both files for a cache key would cost much of what scoring them does.
score_files = task(name="score files", cache_policy=NO_CACHE, persist_result=False)(guarded(files.score_files))
