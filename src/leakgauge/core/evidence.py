"""What the estimate knows about one record without any gold."""

from dataclasses import dataclass
from typing import Literal

from leakgauge.core.records import Span

Source = Literal["judge", "detector", "policy"]


@dataclass(frozen=True, slots=True)
class Suspicion:
    """A place that a bundled model scored, however low. Those of the source `policy` lie outside the run's scope."""

    span: Span
    source: Source


@dataclass(frozen=True, slots=True)
class Evidence:
    doubts: tuple[Span, ...] = ()
    """The unmasked places that may be leaks: sorted, disjoint, and scored with their calibrated probability."""
    hidden_direct: float = 0
    hidden_indirect: float = 0
    """The identifiers that the judge sees masked entirely, each counted by its calibrated probability."""
    flagged_direct: int = 0
    flagged_indirect: int = 0
    """Leaks that only an LLM, a plug-in or the user's own classifier saw. Nothing calibrates those."""
    left_by_policy: tuple[str, ...] = ()
    """A label for each unmasked detail outside the run's scope."""
    reveals_values: bool = False
    """The strategy keeps what it marks, so the masks hide nothing."""
    other_scope: bool = False
    """The scope is neither the whole standard policy nor the whole strict one."""
