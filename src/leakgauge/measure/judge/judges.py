"""The judges that run in our own process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from leakgauge.model.outcomes import Judgement
from leakgauge.model.spans import Span
from leakgauge.plugins import Judge


class SecondOpinion(Protocol):
    def examine(self, texts: Sequence[str], /) -> Sequence[tuple[list[Span], list[Span]]]:
        """For each text, a detector's spans and its near misses."""


class Examiner(Protocol):
    def examine(self, texts: Sequence[str], /) -> list[Judgement]: ...


@dataclass(frozen=True)
class BundledJudge:
    """Its scores are calibrated, so it reads for the estimate whoever else judges."""

    examiner: Examiner
    identity: Mapping[str, object]
    lists_leaks: bool
    """It is the run's own local judge too."""


@dataclass(frozen=True)
class LocalJudge:
    """A judge that runs in our own process: the embedded one, or a plug-in."""

    judge: Judge
    name: str
    """What reports call it."""
    identity: Mapping[str, object]
    """What caches and baselines know it by."""
    unavailable: str | None = None
    """Why its model cannot be had."""
    own_labels: tuple[str, ...] | None = None
    """Those that a plug-in declares. None for the embedded judge."""
