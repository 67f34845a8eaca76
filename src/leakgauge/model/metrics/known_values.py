"""How many mentions of the typed columns' values were found without their help."""

from leakgauge.model.metrics.base import Interval, MetricsModel


class UnaidedRecall(MetricsModel):
    mentions: int
    found_unaided: int
    """Those that detection, or the audited tool, masked entirely."""
    recall: float | None
    interval: Interval | None


class KnownValues(UnaidedRecall):
    by_label: dict[str, UnaidedRecall]
