"""What each step makes of a document, and all of that together."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from leakgauge.model.document import Anonymized, Document, Edit
from leakgauge.model.labels import root
from leakgauge.model.spans import Span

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


Rule = Literal[
    "type",
    "gender",
    "form",
    "distinct_values",
    "name_parts",
    "name_and_email",
    "date_order",
    "date_intervals",
    "age_and_birth_date",
    "state_and_postcode",
]
SurrogateProblem = Literal["wrong_type", "wrong_gender", "wrong_form", "inconsistent"]
RULES_STEP, LLM_STEP = "check_surrogates", "judge_surrogates"


@dataclass(frozen=True, slots=True)
class Pair:
    label: str
    value: str = field(repr=False)
    surrogate: str = field(repr=False)
    day_first: bool | None = field(default=None, compare=False)
    """How a typed cell's column writes its dates."""

    @property
    def family(self) -> str:
        return root(self.label)


@dataclass(frozen=True, slots=True)
class SurrogateCheck:
    pair: Pair
    check: str
    """A rule, or an LLM's verdict."""
    passed: bool
    reasoning: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Surrogates:
    """Those of one record."""

    pairs: tuple[Pair, ...] = ()
    checks: tuple[SurrogateCheck, ...] = ()
    verdicts: tuple[SurrogateCheck, ...] | None = None
    """One for each pair. None unless an LLM judged them."""
    failure: tuple[str, str] | None = None
    """The step that broke, and why. It is no failure of the record, whose output and coverage stand."""


Verdict = Literal["exact", "subspan", "composite", "rewritten", "leaked", "invented"]
Problem = Literal["false_positive", "wrong_label", "wrong_boundary"]
COVERED: tuple[Verdict, ...] = ("exact", "subspan", "composite", "rewritten")
ID_CELL = ""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A value that a judge holds to be sensitive."""

    value: str = field(repr=False)
    label: str
    reasoning: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Finding:
    """One distinct candidate, and what the filter made of it."""

    value: str = field(repr=False)
    """In the original's own spelling, unless it is invented."""
    label: str
    reasoning: str = field(repr=False)
    verdict: Verdict
    occurrences: tuple[tuple[int, int], ...] = ()
    """Where a leaked value stands exposed, as offsets into the original text."""


@dataclass(frozen=True, slots=True)
class Coverage:
    """The filter's result for one judged record."""

    findings: tuple[Finding, ...]
    n_final: int
    """Distinct detected values that did not also leak."""

    @property
    def leaks(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict == "leaked"]

    @property
    def n_covered(self) -> int:
        return sum(finding.verdict in COVERED for finding in self.findings)

    @property
    def entity_coverage(self) -> float:
        return entity_coverage(self.n_final, len(self.leaks))

    @property
    def verified_coverage(self) -> float | None:
        return ratio(self.n_covered, self.n_covered + len(self.leaks))


@dataclass(frozen=True, slots=True)
class InvalidDetection:
    """The validity judge's complaint about one detection."""

    span: Span
    problem: Problem
    reasoning: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Failure:
    key: int
    step: str
    reason: str
    """Never quotes the record."""
    transient: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    document: Document
    entities: tuple[Span, ...] = ()
    """What detection found: sorted, never overlapping, and without repairs."""
    anonymized_text: str | None = field(default=None, repr=False)
    """None when a step failed."""
    coverage: Coverage | None = None
    """None when the record failed, went unjudged, or lay outside the judged sample."""
    failures: tuple[Failure, ...] = ()
    rewritten: bool = False
    """The text was rewritten, so offsets say nothing about what is hidden."""
    needs_human_review: bool = False
    repaired_spans: tuple[Span, ...] = ()
    """Masked on the judge's word, after coverage was measured."""
    repairs: int = 0
    objections: tuple[InvalidDetection, ...] | None = None
    """None unless detection validity was judged."""
    ratings: Mapping[str, int] | None = None
    """A rewrite's `privacy`, `meaning` and `style`, from 1 to 5."""
    candidates: tuple[Candidate, ...] | None = None
    """The judge's list, before the filter. None unless the record was judged."""
    detected: bool = False
    """Detection came through, so no entities means that it found none."""
    personal_cells: tuple[tuple[str, str], ...] = ()
    """The column and the label of personal data outside the text. The id's column is `ID_CELL`."""
    near_misses: tuple[Span, ...] | None = None
    """What the bundled detector scored below its threshold. None with any other detector."""
    suspicions: tuple[Suspicion, ...] | None = None
    """None unless the bundled judge read the record."""
    second_opinion: bool = False
    """The bundled detector read it too, as a part of an audit's judge."""
    evidence: Evidence | None = None
    edits: tuple[Edit, ...] | None = None
    """None unless the strategies made the anonymized text."""
    cells: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The replacements of the typed cells, by column."""
    unaided: tuple[tuple[Span, bool], ...] = ()
    """Each sure mention of a known value, and whether detection masked it without knowing the value."""
    surrogates: Surrogates | None = None
    """None unless the run substitutes."""

    @property
    def error(self) -> str | None:
        return "; ".join(f"{failure.step}: {failure.reason}" for failure in self.failures) or None

    @property
    def shareable_text(self) -> str | None:
        return None if self.needs_human_review else self.anonymized_text

    @property
    def output(self) -> Anonymized | None:
        """None when the record failed or is withheld."""
        text = self.shareable_text
        return None if text is None else Anonymized(text, self.edits, self.cells)


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def entity_coverage(n_final: int, n_leaked: int) -> float:
    return n_final / (n_final + n_leaked) if n_final + n_leaked else 1.0
