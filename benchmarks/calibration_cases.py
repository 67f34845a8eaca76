"""A case is one gold set with one tool's output: what the models make of it, and what the gold says."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from leakgauge.detect.detector import DetectionPipeline
from leakgauge.formats.labelled import read_gold
from leakgauge.measure.calibration import Signals
from leakgauge.measure.figures.counting import COLUMNS, build_frame
from leakgauge.measure.figures.estimate import FAINT, estimate_hidden
from leakgauge.measure.figures.estimator import model_tally
from leakgauge.measure.filter.findings import measure_coverage
from leakgauge.measure.filter.weighing import RecordWeighing
from leakgauge.measure.scores.exposure import measure_exposure
from leakgauge.model.document import Anonymized
from leakgauge.model.labels import canonical, is_direct
from leakgauge.model.outcomes import Detection, Outcome
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.pipeline.components import bundled_judge
from leakgauge.settings import AnonymizerConfig
from leakgauge.text.languages.identify import count_characters, language_shares

# How the gold labels that the label tree does not know begin, where they are direct identifiers.
DIRECT_GOLD = (
    *("NAME_", "ID", "CONTACT_", "LOCATION_STREET"),
    *("NOMBRE_", "CALLE", "CORREO_", "NUMERO_"),
    *("NOM", "PRENOM", "TEL", "MAIL", "ADRESSE", "ADDRESSE", "SECU", "IPP", "NDA"),
)


class GoldText(NamedTuple):
    path: Path
    policy: str

    @classmethod
    def parse(cls, argument):
        path, _, policy = argument.partition("=")
        return cls(Path(path), policy or "standard")

    @property
    def name(self):
        return self.path.stem


class Doubt(NamedTuple):
    signals: Signals
    is_leak: bool
    repaired: bool = False


@dataclass
class Case:
    set: str
    output: str
    doubts: list[Doubt]
    hidden: list[Signals]
    counts: Counter
    flags: list[int]
    """The true leaks, those of them flagged, the flags, and the right ones."""
    unsupported_share: float
    is_own_strict: bool

    def spans(self, parts):
        return sum(self.counts["spans", part] for part in parts)

    def truth(self, parts):
        return sum(self.counts["really hidden", part] for part in parts) / self.spans(parts)

    def sums(self, calibration):
        sums = Counter()
        for signals in self.hidden:
            sums["hidden_direct" if signals.direct else "hidden_indirect"] += calibration.probability(signals)
        for doubt in self.doubts:
            probability = calibration.probability(doubt.signals)
            part = "direct" if doubt.signals.direct else "indirect"
            sums[f"doubted_{part}"] += probability
            sums[f"repaired_{part}"] += probability * doubt.repaired
            sums["faint"] += probability * (probability < FAINT)
        return sums

    def estimate(self, calibration):
        """As a run makes it."""
        row = {"weighed": 1, "characters": 1, **self.sums(calibration)}
        counts = {name: build_frame(name, [row] if name == "evidence" else []) for name in COLUMNS}
        return estimate_hidden(counts, self.unsupported_share, self._fitting(calibration))

    def tally(self, parts, calibration):
        return model_tally(self.sums(calibration), parts, self._fitting(calibration))

    def _fitting(self, calibration):
        return calibration.for_own_strict_output() if self.is_own_strict else calibration


def read_cases(gold, peer, other):
    """The models read each text once. They never see its gold."""
    documents, settings = read_gold(gold.path), AnonymizerConfig(policy=gold.policy)
    texts = [document.text for document in documents]
    in_a_run, in_an_audit = (
        [
            Outcome(
                document,
                Detection(),
                judgement=replace(
                    judgement,
                    candidates=tuple(one for one in judgement.candidates if settings.scope.admits(one.label)),
                    second_opinion=auditing,
                ),
            )
            for document, judgement in zip(
                documents, bundled_judge(settings, None, auditing=auditing).judge.extract(texts), strict=True
            )
        ]
        for auditing in (False, True)
    )
    ours = DetectionPipeline(settings).examine(texts)
    with_near_misses = [
        one.with_result(Detection((), found.near_misses)) for one, found in zip(in_a_run, ours, strict=True)
    ]
    yield weigh(gold, "default", with_near_misses, [found.spans for found in ours], settings.scope)
    by_rules = DetectionPipeline(AnonymizerConfig(policy=gold.policy, detector="rules")).detect(texts)
    yield weigh(gold, "rules", in_a_run, by_rules, settings.scope)
    yield weigh(gold, "rules, repaired", in_a_run, by_rules, settings.scope, repair=True)
    for output, folder in (("Presidio", peer), ("other", other)):
        if folder and (path := folder / gold.path.name).exists():
            yield weigh(gold, output, in_an_audit, read_spans(path, documents), settings.scope)


def read_spans(path, documents):
    lines = {str(line["id"]): line["spans"] for line in map(json.loads, path.read_bytes().splitlines())}
    return [
        resolve_overlaps(Span(one["start"], one["end"], canonical(one["label"])) for one in lines[document.id])
        for document in documents
    ]


def weigh(gold, output, outcomes, masks, scope, repair=False):
    languages = language_shares(sum((Counter(count_characters(one.document.text)) for one in outcomes), Counter()))
    is_own_strict = (output, gold.policy) == ("default", "strict")
    case = Case(gold.name, output, [], [], Counter(), [0, 0, 0, 0], languages.unsupported_share or 0, is_own_strict)
    for examined, spans in zip(outcomes, masks, strict=True):
        coverage = measure_coverage(examined.document.text, spans, examined.candidates, scope=scope)
        flagged = (Span(*place, leak.label) for leak in coverage.leaks if repair for place in leak.occurrences)
        output = Anonymized("", repaired_spans=tuple(resolve_overlaps(flagged)))
        outcome = replace(
            examined, detection=Detection(tuple(spans), examined.near_misses), anonymized=output, coverage=coverage
        )
        repaired = SpanIndex(outcome.repaired_spans)
        exposure = measure_exposure(outcome, [span for span in outcome.document.gold if span.needs_masking], set())
        leaked = set().union(*(visible for _, visible in exposure.spans))
        weighing = RecordWeighing(outcome, scope)
        for place, signals in weighing.doubts(coverage.leaks):
            case.doubts.append(
                Doubt(signals, not leaked.isdisjoint(range(place.start, place.end)), repaired.holds(place))
            )
        case.hidden += weighing.hidden()
        for span, visible in exposure.spans:
            part = "direct" if is_direct(canonical(span.label)) or span.label.startswith(DIRECT_GOLD) else "indirect"
            case.counts.update({("spans", part): 1, ("really hidden", part): visible <= exposure.repaired})
        more = (sum(bool(one) for _, one in exposure.spans), exposure.leaks_found, exposure.flags, exposure.flags_right)
        case.flags = [sum(pair) for pair in zip(case.flags, more, strict=True)]
    return case
