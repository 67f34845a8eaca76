"""The extract step: the judges list the sensitive values of the original text, and read nothing else."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from leakgauge.detect.settings import DetectorSettings
from leakgauge.errors import ModelUnavailableError, RecordError, StepError
from leakgauge.llm.lister import LlmLister
from leakgauge.measure.judge.embedded import EmbeddedJudge
from leakgauge.model.body import Body
from leakgauge.model.document import Document
from leakgauge.model.labels import LABELS, Scope, canonical
from leakgauge.model.outcomes import Candidate, Judgement, Suspicion
from leakgauge.model.spans import Span
from leakgauge.plugins import Judge
from leakgauge.text.ages import find_top_ages
from leakgauge.text.exemptions import in_scope_anywhere
from leakgauge.text.fields.guard import FormatGuard
from leakgauge.text.fields.pieces import Piece, pieces_of
from leakgauge.text.search import Needles


@dataclass(frozen=True)
class BundledJudge:
    """Its scores are calibrated, so it reads for the estimate whoever else judges."""

    judge: EmbeddedJudge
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
class Judges:
    settings: DetectorSettings
    """For the scope and the aliases."""
    local: LocalJudge | None
    bundled: BundledJudge | None
    llm: LlmLister | None
    sample: float | None
    second_opinion: bool

    def extract(self, documents: Sequence[Document]) -> list[Judgement | Exception]:
        sampled = [one for one in documents if _in_sample(one, self.sample)]
        judged = dict(zip((one.key for one in sampled), self._judge(sampled) if sampled else (), strict=True))
        return [judged.get(one.key, Judgement(sampled=False)) for one in documents]

    def _judge(self, documents: Sequence[Document]) -> Sequence[Judgement | Exception]:
        try:
            bundled = self._ask_bundled_judge(documents)
            listed = self._ask_local_judge(documents, bundled)
        except ModelUnavailableError as error:
            return [RecordError(f"the embedded judge is not available. {error}")] * len(documents)
        scope = self.settings.scope

        def complete(number: int) -> Judgement:
            text = documents[number].body.text
            candidates = _within_scope(scope, text, (*(self.llm.find(text) if self.llm else ()), *listed[number]))
            return Judgement(tuple(candidates), bundled[number].suspicions, self.second_opinion)

        numbers = range(len(documents))
        return self.llm.chat.for_each_record(numbers, complete) if self.llm else list(map(complete, numbers))

    def _ask_bundled_judge(self, documents: Sequence[Document]) -> list[Judgement]:
        if not self.bundled:
            return [Judgement()] * len(documents)
        return _extract_from_bodies([one.body for one in documents], self.bundled.judge.extract)

    def _ask_local_judge(self, documents: Sequence[Document], bundled: Sequence[Judgement]) -> list[list[Candidate]]:
        if (local := self.local) is None:
            if not self.llm:
                raise StepError("the run has no judge")
            return [[] for _ in documents]
        if local.unavailable:
            raise ModelUnavailableError(local.unavailable)
        found: Iterable[Iterable[Candidate]]
        if self.bundled and self.bundled.lists_leaks:
            found = [judgement.candidates for judgement in bundled]
        else:
            found = local.judge.find([one.body.text if one.is_nested else one.text for one in documents])
        return [[replace(one, label=self._label_of(one, local)) for one in candidates] for candidates in found]

    def _label_of(self, candidate: Candidate, judge: LocalJudge) -> str:
        name, scope = candidate.label, self.settings.scope
        label = name if name in LABELS else canonical(name, self.settings.label_aliases)
        is_known = label in LABELS or scope.policy.own_name(label) in scope.policy.facts or scope.admits(label)
        if judge.own_labels is not None and name not in judge.own_labels and not is_known:
            # It may be another name for a wanted label, and the leak would then be dropped as out of scope.
            raise RecordError("the judge gave a label that is neither known, nor in its `labels`, nor in label_aliases")
        return label


def _in_sample(document: Document, share: float | None) -> bool:
    """A draw that is the same in every run, and has no bearing on what the text says."""
    if share is None:
        return True
    draw = hashlib.blake2b(f"{document.key}:{document.text}".encode(), digest_size=6).digest()
    return int.from_bytes(draw) < share * 2**48


def _within_scope(scope: Scope, text: str, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    for one in candidates:
        if in_scope_anywhere(scope, one.label, one.value, text):
            yield one
        elif scope.policy.safe_harbor and scope.admits("age"):
            # Of a "93-year-old aunt", the relationship may stay and the age may not.
            yield from (Candidate(one.value[slice(*age)], "age", one.reasoning) for age in find_top_ages(one.value))


def _extract_from_bodies(
    bodies: Sequence[Body], extract: Callable[[Sequence[str]], list[Judgement]]
) -> list[Judgement]:
    pieces = list(map(pieces_of, bodies))
    found = iter(extract([piece.text for own in pieces for piece in own]))
    return [
        _joined(body, own, list(islice(found, len(own)))) if body.is_structured else next(found)
        for body, own in zip(bodies, pieces, strict=True)
    ]


def _joined(body: Body, pieces: Sequence[Piece], judgements: Sequence[Judgement]) -> Judgement:
    guard = FormatGuard(body)
    suspicions = [
        Suspicion(body.to_source(part), one.source)
        for piece, judgement in zip(pieces, judgements, strict=True)
        for one in judgement.suspicions or ()
        for part in guard.admit(piece.to_whole([one.span]))
    ]
    candidates = (
        candidate
        for piece, judgement in zip(pieces, judgements, strict=True)
        for candidate in (_by_chunk(body, piece, judgement.candidates) if piece.is_stream else judgement.candidates)
    )
    return Judgement(tuple(dict.fromkeys(candidates)), tuple(suspicions))


def _by_chunk(body: Body, stream: Piece, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """The filter looks for a value in the record, which holds only the parts of one that was streamed."""
    by_value = {one.value: one for one in candidates}
    for value, start, end in Needles(by_value).find_in(stream.text):
        for part in stream.to_whole([Span(start, end, "")]):
            if any(map(str.isalnum, written := body.text[part.start : part.end])):
                yield replace(by_value[value], value=written)
