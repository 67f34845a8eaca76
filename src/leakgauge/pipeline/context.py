"""What a step needs besides its batch."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from leakgauge.detect.reviewed import Corrections
from leakgauge.llm.settings import Role
from leakgauge.model.labels import LABELS, OTHER
from leakgauge.model.outcomes import Candidate, Suspicion
from leakgauge.model.spans import Span
from leakgauge.plugins import DetectorPlugin, Judge
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.cache import Cache
from leakgauge.storage.tally import Tally


class SecondOpinion(Protocol):
    def examine(self, texts: Sequence[str], /) -> Sequence[tuple[list[Span], list[Span]]]:
        """For each text, a detector's spans and its near misses."""


class Judgement(NamedTuple):
    candidates: list[Candidate]
    suspicions: list[Suspicion]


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


@dataclass(frozen=True, repr=False)
class Context:
    settings: AnonymizerConfig
    auditing: bool = False
    """The output under test is another tool's."""
    key: bytes | None = None
    api_keys: Mapping[Role, str] = field(default_factory=dict)
    detector_plugin: DetectorPlugin | None = None
    local_judge: LocalJudge | None = None
    """None when an LLM alone judges, or nothing is judged yet."""
    bundled_judge: BundledJudge | None = None
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    tally: Tally = field(default_factory=Tally)
    cache: Cache = field(default_factory=Cache.at)
    corrections: Corrections = field(default_factory=Corrections)

    def shareable_label(self, label: str) -> str:
        """A judge makes up labels of its own, and one of them may quote the record."""
        return label if label in LABELS or label in self.settings.scope.named else OTHER

    def model_identity(self, role: Role) -> object:
        model = self.settings.model_for(role)
        return model and model.identity
