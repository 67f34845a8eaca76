"""What a detector and a judge have to provide, and where an installed package lists its own."""

from collections.abc import Iterable, Sequence
from importlib.metadata import entry_points
from typing import Protocol, runtime_checkable

from leakgauge.core.outcomes import Candidate
from leakgauge.core.records import Span

DETECTOR_GROUP = "leakgauge.detectors"
JUDGE_GROUP = "leakgauge.judges"


@runtime_checkable
class Detector(Protocol):
    """Finds the spans to hide. It may list labels of its own, which leakgauge does not know, in `labels`."""

    @property
    def version(self) -> str:
        """Its identity in caches and baselines. Change it whenever the results may change."""

    def detect(self, texts: Sequence[str], /) -> Iterable[Iterable[Span]]:
        """The spans of each text, in the texts' order. Raise on a failure: an empty list means nothing to hide."""


@runtime_checkable
class Judge(Protocol):
    """Lists the sensitive values of the original texts. It may list labels of its own in `labels`, too."""

    @property
    def version(self) -> str:
        """Its identity in caches and baselines. Change it whenever the results may change."""

    def find(self, texts: Sequence[str], /) -> Iterable[Iterable[Candidate]]:
        """The values of each text, in the texts' order. Raise on a failure: an empty list means nothing can leak."""


def installed_plugins(group: str) -> list[str]:
    """The names of the entry points in this group. None of them is imported."""
    return sorted(entry_points(group=group).names)
