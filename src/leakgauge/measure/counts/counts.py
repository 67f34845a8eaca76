"""Reduce a batch of outcomes to counts. Every figure of a run is derived from these."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import pandas as pd
import pandera.pandas as pa

from leakgauge.measure.counts.beyond_gold import evidence_beyond_gold
from leakgauge.measure.counts.entities import detections, entities_to_compare, is_required
from leakgauge.measure.counts.evidence import count_evidence, count_gold
from leakgauge.measure.counts.exposure import Exposure, measure_exposure
from leakgauge.measure.counts.frames import COLUMNS, STATES, Row, build_frame
from leakgauge.measure.counts.known_values import count_known_values
from leakgauge.measure.counts.mapping import LabelMapping
from leakgauge.measure.counts.masking import count_letters, is_unchanged, remaining_leaks
from leakgauge.measure.counts.matching import mismatches, tally_entities, tally_tokens
from leakgauge.measure.counts.surrogates import count_surrogates
from leakgauge.measure.scores.ratios import MatchCounts
from leakgauge.model.json_body import without_syntax
from leakgauge.model.labels import OTHER, Scope, resolve
from leakgauge.model.outcomes import COVERED, Coverage, Outcome
from leakgauge.model.policies import STRICT
from leakgauge.text.exemptions import permitted_parts
from leakgauge.text.languages.identify import count_characters

_PART_AND_WHOLE_COLUMNS = {
    "gold": [("correct", "support"), ("correct", "predicted"), ("hidden", "spans"), ("masked_in_gold", "masked")],
    "entities": [("correct", "support"), ("correct", "predicted")],
    "hidden": [("hidden", "spans")],
    "known": [("found", "mentions"), ("leaked", "mentions")],
}


def _column(kind: str) -> pa.Column:
    if kind == "str":
        return pa.Column(str)
    if kind == "float64":
        return pa.Column(kind, pa.Check.in_range(0, 1), nullable=True)
    return pa.Column(kind, pa.Check.ge(0))


def _at_most(part: str, whole: str) -> pa.Check:
    return pa.Check(lambda frame: frame[part] <= frame[whole], name=f"{part} is at most {whole}")


def _schema(name: str) -> pa.DataFrameSchema:
    checks = [_at_most(*pair) for pair in _PART_AND_WHOLE_COLUMNS.get(name, [])]
    if name == "records":
        checks.append(pa.Check(lambda frame: frame[list(STATES)].sum(axis=1) == 1, name="one state for each record"))
    return pa.DataFrameSchema(
        {column: _column(kind) for column, kind in COLUMNS[name].items()},
        checks=checks,
        unique=[column for column in ("key", "label") if column in COLUMNS[name]] or None,
        strict=True,
        name=f"{name} counts",
    )


COUNT_SCHEMAS: dict[str, pa.DataFrameSchema] = {name: _schema(name) for name in COLUMNS}


def count_outcomes(outcomes: Sequence[Outcome], mapping: LabelMapping, scope: Scope) -> dict[str, pd.DataFrame]:
    counter = _BatchCounter(mapping, scope)
    for outcome in outcomes:
        counter.add(outcome)
    return counter.frames()


def _state(outcome: Outcome) -> str:
    if outcome.anonymized_text is None:
        return "failed"
    if outcome.coverage is not None:
        return "judged"
    return "unjudged" if outcome.failures else "not_sampled"


class _BatchCounter:
    def __init__(self, mapping: LabelMapping, scope: Scope) -> None:
        self._mapping, self._scope = mapping, scope
        self._run_labels = {*scope.named, *map(mapping.canonical_label, (*mapping.gold, *mapping.predicted))}
        self._rows: dict[str, list[Row]] = {name: [] for name in COLUMNS}
        self._totals = Counter[tuple[str, str, str]]()

    def add(self, outcome: Outcome) -> None:
        coverage = outcome.coverage if _state(outcome) == "judged" else None
        self._add_record(outcome, coverage)
        self._add_labels(outcome, coverage)
        self._add_masking(outcome)
        self._rows["known"] += count_known_values(outcome, self._mapping)
        self._add_validity_and_ratings(outcome)
        self._totals.update(count_surrogates(outcome, self._known_label))
        self._totals.update(
            {("language", code, ""): n for code, n in count_characters(without_syntax(outcome.document.text)).items()}
        )
        exposure = None if outcome.document.gold is None else self._measure_exposure(outcome)
        if exposure:
            self._rows["gold"].append(
                {"key": outcome.document.key, **self._count_matches(outcome), **self._count_exposure(outcome, exposure)}
            )
        has_identifiers = (coverage and coverage.leaks) or (exposure and exposure.spans) or outcome.unaided
        if has_identifiers and is_unchanged(outcome):
            self._rows["unchanged"].append({"key": outcome.document.key, "row": outcome.document.row})
        if outcome.shareable_text is not None:
            self._add_evidence(outcome, exposure)

    def frames(self) -> dict[str, pd.DataFrame]:
        self._rows["totals"] = [
            dict(zip(COLUMNS["totals"], (*names, count), strict=True)) for names, count in sorted(self._totals.items())
        ]
        return {name: build_frame(name, rows) for name, rows in self._rows.items()}

    def _add_record(self, outcome: Outcome, coverage: Coverage | None) -> None:
        row: dict[str, object] = {
            "key": outcome.document.key,
            _state(outcome): 1,
            "needs_human_review": int(outcome.needs_human_review),
            "labelled": int(outcome.document.gold is not None),
            "repairs": outcome.repairs,
            "entity_coverage": coverage.entity_coverage if coverage else None,
            "verified_coverage": coverage.verified_coverage if coverage else None,
        }
        if coverage:
            row |= {"final": coverage.n_final, "covered": coverage.n_covered, "leaked": len(coverage.leaks)}
        self._rows["records"].append(row)

    def _add_evidence(self, outcome: Outcome, exposure: Exposure | None) -> None:
        row = count_evidence(outcome, outcome.evidence) | (count_gold(exposure, self._mapping) if exposure else {})
        self._rows["evidence"].append({"key": outcome.document.key, **row})
        if exposure:
            beyond = count_evidence(outcome, evidence_beyond_gold(outcome, self._mapping))
            self._rows["beyond_gold"].append({"key": outcome.document.key, **beyond})
        left = outcome.evidence.left_by_policy if outcome.evidence else ()
        self._totals.update(("left_by_policy", label, "") for label in left)
        if self._scope.policy == STRICT and outcome.near_misses is not None:
            self._totals["own_strict_output", "records", ""] += 1

    def _add_labels(self, outcome: Outcome, coverage: Coverage | None) -> None:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for span in detections(outcome):
            counts[self._mapping.canonical_label(span.label)]["detected"] += 1
        for finding in coverage.findings if coverage else ():
            self._totals["verdict", finding.verdict, ""] += 1
            if finding.verdict != "invented":
                counts[self._known_label(finding.label)]["covered" if finding.verdict in COVERED else "leaked"] += 1
        self._add_by_label("labels", outcome, counts)

    def _add_masking(self, outcome: Outcome) -> None:
        self._totals.update({("letters", name, ""): count for name, count in count_letters(outcome)})
        if _state(outcome) == "judged" and (leaks := remaining_leaks(outcome)):
            self._totals["records_with", "remaining_leaks", ""] += 1
            self._totals.update(("remaining_leak", self._known_label(leak.label), "") for leak in leaks)

    def _known_label(self, judged_label: str) -> str:
        """An LLM judge writes its labels freely and may put a value into one, so only known labels are kept."""
        kind = self._mapping.canonical_label(judged_label)
        return kind if kind in self._run_labels or resolve(kind) else OTHER

    def _add_validity_and_ratings(self, outcome: Outcome) -> None:
        if outcome.objections is not None:
            self._totals["validity", "records", ""] += 1
            self._totals["validity", "detections", ""] += len(outcome.entities)
            disputed = {(objection.span.start, objection.span.end): objection for objection in outcome.objections}
            self._totals.update(("objection", objection.problem, "") for objection in disputed.values())
        self._totals.update(("rating", name, str(stars)) for name, stars in (outcome.ratings or {}).items())

    def _count_matches(self, outcome: Outcome) -> Row:
        entities = entities_to_compare(outcome, self._mapping, self._scope)
        tallies = tally_entities(entities)
        for label, tally in sorted(tallies.items()):
            self._rows["entities"].append({"key": outcome.document.key, "label": label, **tally._asdict()})
            if tally.correct:
                self._totals["confusion", label, label] += tally.correct
        for kind, gold, predicted in mismatches(entities):
            self._totals["error", kind, ""] += 1
            self._totals["confusion", gold.label if gold else "", predicted.label if predicted else ""] += 1
        tokens = tally_tokens(outcome.document.text, entities)
        row = {name: sum(getattr(tally, name) for tally in tallies.values()) for name in MatchCounts._fields}
        return row | {f"token_{name}": count for name, count in tokens._asdict().items()}

    def _measure_exposure(self, outcome: Outcome) -> Exposure:
        text, required, permitted = outcome.document.text, [], set[int]()
        for span in outcome.document.gold or ():
            if is_required(text, span, self._mapping, self._scope):
                required.append(span)
                label = self._mapping.canonical_label(span.label)
                for part in permitted_parts(self._scope, label, text, span.start, span.end):
                    permitted.update(range(*part))
            else:
                self._totals["out_of_scope" if span.needs_masking else "no_mask", span.label, ""] += 1
        return measure_exposure(outcome, required, permitted)

    def _count_exposure(self, outcome: Outcome, exposure: Exposure) -> Row:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for span, visible in exposure.spans:
            counts[self._mapping.canonical_label(span.label)].update(spans=1, hidden=int(not visible))
        self._add_by_label("hidden", outcome, counts)
        return vars(exposure) | {"spans": len(exposure.spans), "hidden": sum(row["hidden"] for row in counts.values())}

    def _add_by_label(self, frame: str, outcome: Outcome, counts: dict[str, Counter[str]]) -> None:
        self._rows[frame] += [
            {"key": outcome.document.key, "label": label, **counts[label]} for label in sorted(counts)
        ]
