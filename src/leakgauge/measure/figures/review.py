"""What a person's review of the run found. A run has none, and `leakgauge review` adds it."""

import math
from collections.abc import Iterator

from leakgauge.measure.figures.figure import Figure
from leakgauge.model.metrics import Interval, MetricsModel
from leakgauge.text.wording import counted, percent_range

_PASSAGES_A_MINUTE = 5


class Sample(MetricsModel):
    """The random sample of passages. Its figures are the run's estimate only where that has the basis `review`."""

    passages: int
    """Of the whole run."""
    read: int
    skipped: int
    planned: int | None = None
    """The size that the reading has yet to reach."""
    passages_needed: int | None = None
    """About how large a sample would settle `min_hidden`, while this one does not."""
    hidden: float | None = None
    interval: Interval | None = None
    leaks: int | None = None
    leaks_interval: list[int] | None = None

    @property
    def what_would_settle(self) -> str:
        """Empty where no gate is open, or no sample would settle it."""
        if self.passages_needed is None:
            return ""
        more = self.passages_needed - self.read
        return f"About {counted(more, 'more passage')} ({reading_time(more)}) should settle the gate."


class Review(MetricsModel):
    sample: Sample | None = None


def reading_time(passages: int) -> str:
    return counted(math.ceil(passages / _PASSAGES_A_MINUTE), "minute")


def _statements(review: Review, _: object) -> Iterator[tuple[str, str]]:
    if sample := review.sample:
        read = f"A person read {sample.read:,} of {counted(sample.passages, 'passage')}, drawn at random."
        share = f" By these alone, {percent_range(sample.interval)} is hidden." if sample.interval else ""
        yield "Review", f"{read}{share} {sample.what_would_settle}".rstrip()


REVIEW = Figure[Review](pool=lambda _: None, statements=_statements)
