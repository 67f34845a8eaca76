"""What each step makes of a document, and all of that together."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from leakgauge.model.document import Anonymized, Document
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
    evidence: Evidence | None = None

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
class Detection:
    spans: tuple[Span, ...] = ()
    """Sorted and disjoint."""
    near_misses: tuple[Span, ...] | None = None
    """What the bundled detector scored below its threshold. None with any other detector."""
    unaided: tuple[tuple[Span, bool], ...] = ()
    """Each sure mention of a known value, and whether detection masked it without knowing the value."""


@dataclass(frozen=True, slots=True)
class Adoption:
    """Another tool's work."""

    detection: Detection
    anonymized: Anonymized


@dataclass(frozen=True, slots=True)
class Judgement:
    candidates: tuple[Candidate, ...] = ()
    """The judge's list, before the filter."""
    suspicions: tuple[Suspicion, ...] | None = None
    """None unless the bundled judge read the document."""
    second_opinion: bool = False
    """The bundled detector read it too, as a part of an audit's judge."""
    sampled: bool = True
    """False where the document lies outside the judged sample."""


@dataclass(frozen=True, slots=True)
class Damage:
    masks: tuple[Span, ...]
    """Those of the output, repairs included. A score is the share of the mask's letters that needed masking."""
    by_gold: bool = False
    """The scores are counted, and not estimated."""
    is_technical: bool = False
    """The text is code, a log or a sum, where the estimate errs more."""


@dataclass(frozen=True, slots=True)
class Objections:
    """Those of the validity judge."""

    invalid: tuple[InvalidDetection, ...]


@dataclass(frozen=True, slots=True)
class Ratings:
    stars: Mapping[str, int]
    """A rewrite's `privacy`, `meaning` and `style`, from 1 to 5."""


@dataclass(frozen=True, slots=True)
class Screening:
    personal_cells: tuple[tuple[str, str], ...] = ()
    """The column and the label of personal data outside the text. The id's column is `ID_CELL`."""


@dataclass(frozen=True, slots=True)
class Failure:
    step: str
    reason: str
    """Never quotes the document."""
    transient: bool = False
    withholds_output: bool = False
    """The step was to replace an earlier output, which is therefore not fit to share."""


Result = (
    Detection | Anonymized | Adoption | Judgement | Coverage | Damage | Objections | Ratings | Surrogates | Screening
)


@dataclass(frozen=True, slots=True)
class Outcome:
    """A document with the result of each step. That is None where the step failed or has not run."""

    document: Document
    detection: Detection | None = None
    anonymized: Anonymized | None = None
    judgement: Judgement | None = None
    coverage: Coverage | None = None
    damage: Damage | None = None
    objections: tuple[InvalidDetection, ...] | None = None
    ratings: Mapping[str, int] | None = None
    surrogates: Surrogates | None = None
    personal_cells: tuple[tuple[str, str], ...] = ()
    failures: tuple[Failure, ...] = ()

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document, failures=(Failure("load", document.error),) if document.error else ())

    def with_result(self, result: Result | Failure) -> Self:
        match result:
            case Failure():
                return self._with_failure(result)
            case Detection():
                return replace(self, detection=result)
            case Anonymized():
                return replace(self, anonymized=result)
            case Adoption():
                return replace(self, detection=result.detection, anonymized=result.anonymized)
            case Judgement():
                return replace(self, judgement=result)
            case Coverage():
                return replace(self, coverage=result)
            case Damage():
                return replace(self, damage=result)
            case Objections():
                return replace(self, objections=result.invalid)
            case Ratings():
                return replace(self, ratings=result.stars)
            case Surrogates():
                return replace(self, surrogates=result)
            case Screening():
                return replace(self, personal_cells=result.personal_cells)

    def _with_failure(self, failure: Failure) -> Self:
        if failure.step in (RULES_STEP, LLM_STEP):
            broken = replace(self.surrogates or Surrogates(), failure=(failure.step, failure.reason))
            return replace(self, surrogates=broken)
        failed = replace(self, failures=(*self.failures, failure))
        return replace(failed, anonymized=None, coverage=None) if failure.withholds_output else failed

    @property
    def entities(self) -> tuple[Span, ...]:
        """What detection found, without repairs."""
        return self.detection.spans if self.detection else ()

    @property
    def unaided(self) -> tuple[tuple[Span, bool], ...]:
        return self.detection.unaided if self.detection else ()

    @property
    def near_misses(self) -> tuple[Span, ...] | None:
        return self.detection.near_misses if self.detection else None

    @property
    def candidates(self) -> tuple[Candidate, ...] | None:
        """None unless the document was judged."""
        return self.judgement.candidates if self.judgement and self.judgement.sampled else None

    @property
    def suspicions(self) -> tuple[Suspicion, ...] | None:
        return self.judgement.suspicions if self.judgement else None

    @property
    def evidence(self) -> Evidence | None:
        return self.coverage.evidence if self.coverage else None

    @property
    def anonymized_text(self) -> str | None:
        return self.anonymized.text if self.anonymized else None

    @property
    def cells(self) -> Mapping[str, str]:
        return self.anonymized.cells if self.anonymized else {}

    @property
    def rewritten(self) -> bool:
        return bool(self.anonymized and self.anonymized.rewritten)

    @property
    def repairs(self) -> int:
        return self.anonymized.repairs if self.anonymized else 0

    @property
    def repaired_spans(self) -> tuple[Span, ...]:
        return self.anonymized.repaired_spans if self.anonymized else ()

    @property
    def needs_human_review(self) -> bool:
        """A rewrite does, if it leaks or if no judge has checked it."""
        is_asked_for = bool(self.anonymized and self.anonymized.needs_human_review)
        return is_asked_for or bool(self.rewritten and self.coverage and self.coverage.leaks)

    @property
    def output(self) -> Anonymized | None:
        """What may be shared. None when the document failed or is withheld."""
        return None if self.needs_human_review else self.anonymized

    @property
    def shareable_text(self) -> str | None:
        return self.output.text if self.output else None

    @property
    def error(self) -> str | None:
        return "; ".join(f"{failure.step}: {failure.reason}" for failure in self.failures) or None


def releasing_bodies(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """For a pass over outcomes that all stay in memory: each keeps its body only until the next is taken."""
    for outcome in outcomes:
        yield outcome
        outcome.document.release_body()


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def entity_coverage(n_final: int, n_leaked: int) -> float:
    return n_final / (n_final + n_leaked) if n_final + n_leaked else 1.0
