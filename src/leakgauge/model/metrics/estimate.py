"""The share of identifiers that are really hidden in the file that will be shared."""

from typing import Annotated, Literal

from pydantic import Field

from leakgauge.model.metrics.base import Interval, MetricsModel

Basis = Literal["model", "known_values", "review", "gold"]
"""From the weakest evidence to the strongest."""


class PartEstimate(MetricsModel):
    """Of the direct or of the indirect identifiers."""

    hidden: float | None = None
    interval: Interval | None = None
    leaks: int | None = None


class Estimate(MetricsModel):
    """Where no estimate can be made, the figures are None and `reason` says why."""

    hidden: float | None = None
    interval: Interval | None = None
    leaks: int | None = None
    leaks_interval: Annotated[list[int], Field(min_length=2, max_length=2)] | None = None
    basis: Basis = "model"
    reason: str | None = None
    """Beside figures, it says why their interval is wider than usual."""
    direct: PartEstimate = PartEstimate()
    indirect: PartEstimate = PartEstimate()
    hidden_identifiers: int | None = None
    """About how many are hidden. With `leaks`, it gives `hidden`."""
    known_leaks: int = 0
    """Those that gold or a reviewer shows for certain."""
    left_by_policy: dict[str, int] = Field(default_factory=dict)
    """For each label, the details that the judge saw, and that the policy or `labels` leaves on purpose."""
    method: str | None = None
    """How a review measured it."""
    sample_size: int | None = None
    """The passages that the reviewer read, of all the run's `passages`."""
    passages: int | None = None
    corrected_records: int = 0
    """Those that a review has corrected in the file. The figures are from before that."""
