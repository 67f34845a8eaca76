"""The share of identifiers that are really hidden in the file that will be shared."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, model_validator

from leakgauge.measure.calibration import PARTS, Calibration, bundled_calibration
from leakgauge.measure.figures.estimator import Basis, Estimator, NoEstimateError, Tally
from leakgauge.measure.figures.figure import CountedRecord, Counts, Figure, Frame, Reading, Trend, totals_by_name, typed
from leakgauge.measure.figures.languages import summarize_languages
from leakgauge.measure.scores.exposure import Exposure
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.model.labels import is_direct, resolve
from leakgauge.model.metrics import Interval, MetricsModel
from leakgauge.model.outcomes import Evidence, Outcome
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps

FAINT = 0.2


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
    """Those that gold, a known value or a reviewer shows for certain."""
    left_by_policy: dict[str, int] = Field(default_factory=dict)
    """For each label, the details that the judge saw, and that the policy or `labels` leaves on purpose."""
    method: str | None = None
    """How a review measured it."""
    sample_size: int | None = None
    """The passages that the reviewer read, of all the run's `passages`."""
    passages: int | None = None
    corrected_records: int = 0
    """Those that a review has corrected. An audit, or a run without measuring.json, keeps its figures."""

    @model_validator(mode="before")
    @classmethod
    def _parts_add_up(cls, fields: Any) -> Any:
        """The whole and each part are estimated and rounded apart, so the whole is shared out in their proportion."""
        if not isinstance(fields, dict) or not isinstance(leaks := fields.get("leaks"), int):
            return fields
        direct, indirect = (PartEstimate.model_validate(fields.get(part, {})) for part in PARTS)
        if direct.leaks is None or indirect.leaks is None:
            return fields
        of_direct = math.floor(leaks * direct.leaks / (direct.leaks + indirect.leaks or 1) + 0.5)
        return fields | {
            "direct": direct.model_copy(update={"leaks": of_direct}),
            "indirect": indirect.model_copy(update={"leaks": leaks - of_direct}),
        }


def _count(record: CountedRecord) -> None:
    outcome, exposure = record.outcome, record.exposure
    if outcome.shareable_text is None:
        return
    gold = _count_gold(exposure, record.mapping) if exposure else {}
    record.add("evidence", _count_evidence(outcome, outcome.evidence) | gold)
    if exposure:
        record.add("beyond_gold", _count_evidence(outcome, _evidence_beyond_gold(outcome, record.mapping)))
    left = outcome.evidence.left_by_policy if outcome.evidence else ()
    record.totals.update(("left_by_policy", label, "") for label in left)
    if record.scope.policy.hides_all_facts and outcome.near_misses is not None:
        record.totals["own_strict_output", "records", ""] += 1


def _count_evidence(outcome: Outcome, evidence: Evidence | None) -> dict[str, float]:
    row: dict[str, float] = {"characters": len(outcome.document.text), "rewritten": outcome.rewritten}
    if evidence is None:
        return row | {"unweighed": bool(outcome.failures) or outcome.coverage is not None}
    row |= {
        "weighed": 1,
        "reveals_values": evidence.reveals_values,
        "hidden_direct": evidence.hidden_direct,
        "hidden_indirect": evidence.hidden_indirect,
        "other_scope": evidence.other_scope,
        "flagged_direct": 0 if outcome.repaired_spans else evidence.flagged_direct,
        "flagged_indirect": 0 if outcome.repaired_spans else evidence.flagged_indirect,
        "faint": sum(doubt.score for doubt in evidence.doubts if doubt.score < FAINT),
    }
    repaired = SpanIndex(outcome.repaired_spans)
    for doubt in evidence.doubts:
        for kind in ("doubted", "repaired") if repaired.holds(doubt) else ("doubted",):
            column = f"{kind}_{_part(doubt.label)}"
            row[column] = row.get(column, 0) + doubt.score
    return row


def _count_gold(exposure: Exposure, mapping: LabelMapping) -> dict[str, float]:
    """As the file will be shared: after any repair."""
    row = Counter(labelled=1)
    for span, visible in exposure.spans:
        label = mapping.canonical_label(span.label)
        row[f"gold_{'hidden' if visible <= exposure.repaired else 'leaked'}_{_part(label)}"] += 1
        row["gold_unknown_kind"] += not (resolve(label) or label in PERSONAL_FACTS)
    return dict(row)


def _part(label: str) -> str:
    return "direct" if is_direct(label) else "indirect"


def _evidence_beyond_gold(outcome: Outcome, mapping: LabelMapping) -> Evidence | None:
    """Gold speaks only for the labels that it has. This is what the judge saw of the others.

    None unless the record was judged. A place that the gold marks is the gold's, under any label.
    """
    if outcome.coverage is None:
        return None
    marked = SpanIndex(Span(one.start, one.end, "") for one in outcome.document.gold or ())

    def is_beyond(span: Span) -> bool:
        return not (marked.touching(span) or mapping.gold_has(span.label))

    places = (Span(*place, leak.label) for leak in outcome.coverage.leaks for place in leak.occurrences)
    flags = Counter(is_direct(one.label) for one in resolve_overlaps(filter(is_beyond, places)))
    evidence = outcome.evidence
    if evidence is None:  # a rewrite has no masks to weigh, so its leaks count as any other judge's flags do
        return Evidence(flagged_direct=flags[True], flagged_indirect=flags[False])
    masks = SpanIndex(outcome.entities)
    hidden = [one.span for one in outcome.suspicions or () if one.source == "judge" and masks.touching(one.span)]

    def share_beyond(*, direct: bool) -> float:
        own = [span for span in hidden if is_direct(span.label) == direct]
        return _weight(filter(is_beyond, own)) / (_weight(own) or 1)

    return replace(
        evidence,
        doubts=tuple(filter(is_beyond, evidence.doubts)),
        hidden_direct=evidence.hidden_direct * share_beyond(direct=True),
        hidden_indirect=evidence.hidden_indirect * share_beyond(direct=False),
        flagged_direct=min(evidence.flagged_direct, flags[True]),
        flagged_indirect=min(evidence.flagged_indirect, flags[False]),
    )


def _weight(spans: Iterable[Span]) -> float:
    return sum(span.score for span in spans)


def estimate_hidden(counts: Counts, unsupported_share: float = 0, calibration: Calibration | None = None) -> Estimate:
    """`unsupported_share` is that of the text in a language that the models were not made for."""
    calibration = calibration or bundled_calibration()
    if totals_by_name(counts, "own_strict_output"):
        calibration = calibration.for_own_strict_output()
    estimator = Estimator(counts, unsupported_share, calibration)
    known = Estimate(
        basis=estimator.basis,
        known_leaks=estimator.known_leaks,
        left_by_policy=totals_by_name(counts, "left_by_policy"),
    )
    try:
        whole = estimator.tally(PARTS)
        parts = {part: _describe(estimator.tally((part,))) for part in PARTS if estimator.knows_kinds}
    except NoEstimateError as error:
        return known.model_copy(update={"reason": str(error)})
    if whole.total < 1:
        return known.model_copy(update={"reason": "too few identifiers were seen in the text, hidden or not"})
    is_exact = estimator.is_all_labelled and whole.total == estimator.gold.total and not estimator.why_wider
    figures = {
        "leaks_interval": _leaks_interval(whole, known.known_leaks, exact=is_exact),
        "hidden_identifiers": round(whole.hidden),
        "reason": estimator.why_wider,
    }
    return Estimate.model_validate(dict(known) | dict(_describe(whole)) | parts | figures)


def _describe(tally: Tally) -> PartEstimate:
    if tally.total < 1:
        return PartEstimate()
    interval = [min(tally.low, tally.share), max(tally.high, tally.share)]
    return PartEstimate(hidden=tally.share, interval=interval, leaks=round(tally.leaks))


def _leaks_interval(tally: Tally, known: int, *, exact: bool) -> list[int]:
    if exact:
        return [known, known]
    fewest, most = math.floor(tally.total * (1 - tally.high)), math.ceil(tally.total * (1 - tally.low))
    return [max(min(fewest, round(tally.leaks)), known), max(most, round(tally.leaks))]


def _readings(estimate: Estimate, _: object) -> Iterator[Reading]:
    meaning = "Of all identifiers, found or not, the share that is masked entirely."
    yield Reading("Hidden, estimated", estimate.hidden, estimate.interval, meaning)
    for kind, part, meaning in (
        (
            "Direct",
            estimate.direct,
            "Names, street addresses, contact details, usernames, URLs, codes and credentials.",
        ),
        ("Indirect", estimate.indirect, "Places, organizations, dates and all others."),
    ):
        if part.hidden is not None:
            yield Reading(f"{kind} identifiers hidden", part.hidden, part.interval, meaning)


_EVIDENCE = Frame(
    typed("int32", "characters weighed unweighed rewritten reveals_values other_scope flagged_direct flagged_indirect")
    | typed("int32", "labelled gold_unknown_kind gold_hidden_direct gold_hidden_indirect")
    | typed("int32", "gold_leaked_direct gold_leaked_indirect")
    | typed("float32", "hidden_direct hidden_indirect doubted_direct doubted_indirect")
    | typed("float32", "repaired_direct repaired_indirect faint")
)
ESTIMATE = Figure[Estimate](
    # Every record that was anonymized, and the labelled ones again with only the kinds of value that the gold lacks.
    frames={"evidence": _EVIDENCE, "beyond_gold": _EVIDENCE},
    count=_count,
    pool=lambda counts: estimate_hidden(counts, summarize_languages(counts).unsupported_share or 0),
    readings=_readings,
    trends=[Trend("estimate", "Hidden, estimated", lambda estimate: estimate.hidden)],
)
