"""What the file that will be shared masks and leaves, after any repair."""

from leakgauge.model.metrics.base import MetricsModel

_MOST_OF_THE_REST = 0.5
# Where nearly all the text is personal, the judge's misses alone would look like too much masking.
_SMALLEST_EXCESS = 0.2


class Masking(MetricsModel):
    """Shares of the letters and digits. A failed or rewritten record has no masks, and is left out."""

    share: float | None = None
    sensitive_share: float | None = None
    """In the values that the judge listed, masked or not."""

    @property
    def is_excessive(self) -> bool:
        """Whether most of the text in which the judge saw nothing personal is masked too."""
        if self.share is None or self.sensitive_share is None:
            return False
        return self.share - self.sensitive_share > max(_MOST_OF_THE_REST * (1 - self.sensitive_share), _SMALLEST_EXCESS)


class RemainingLeaks(MetricsModel):
    """The judge's leaks that no repair has masked."""

    records: int
    by_label: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.by_label.values())


class UnchangedRecords(MetricsModel):
    """Those whose output is the original, although the judge, the gold or a typed column shows an identifier in it."""

    records: int
    rows: list[int]
    """The first of their row numbers."""
