"""Each run's metrics and counts, kept for trends and comparisons. Nothing in them comes from a record."""

from leakgauge.measure.history.comparison import compare
from leakgauge.measure.history.store import StoredRun, list_runs, load_run, save_run, trend

__all__ = ["StoredRun", "compare", "list_runs", "load_run", "save_run", "trend"]
