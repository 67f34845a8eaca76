"""Decide whether a run passes: its floors and ceilings, and then the regression gate."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import count
from operator import ge, le

from leakgauge.measure.figures.coverage import RecordCounts
from leakgauge.measure.figures.figure import Counts
from leakgauge.measure.figures.known_values import UnaidedRecall
from leakgauge.measure.figures.scores import Scores
from leakgauge.measure.figures.table import Figures
from leakgauge.measure.history import StoredRun
from leakgauge.measure.history.regression import check_regression
from leakgauge.measure.metrics import RunMetrics
from leakgauge.measure.scores.ratios import ScoreWithCounts
from leakgauge.measure.settings import NO_GOLD, Bound, GateSettings
from leakgauge.model.labels import canonical, includes, root
from leakgauge.model.metrics import Gates, GateVerdict
from leakgauge.model.outcomes import ratio

EVERY_LABEL = "*"
_BOUNDS = {
    gate: bound
    for gate, field in GateSettings.model_fields.items()
    for bound in field.metadata
    if isinstance(bound, Bound)
}


def check_gates(settings: GateSettings, metrics: RunMetrics, counts: Counts) -> Gates:
    """Call this before the run is saved. The gates that `metrics` already holds are ignored."""
    if metrics.has_nothing_new:
        return Gates.from_verdicts([])
    verdicts = [check_bound(gate, limit, metrics) for gate in _BOUNDS if (limit := getattr(settings, gate)) is not None]
    if (floors := settings.min_recall) is not None:
        verdicts += _check_recall(floors if isinstance(floors, dict) else {EVERY_LABEL: floors}, metrics)
    if settings.max_unjudged is not None:
        verdicts.append(_unjudged_ceiling(settings.max_unjudged, metrics.records))
    if settings.baseline is not None:
        verdicts.append(check_regression(settings.baseline, StoredRun(metrics, counts)))
    return Gates.from_verdicts(verdicts)


def check_bound(gate: str, limit: float, metrics: RunMetrics) -> GateVerdict:
    bound = _BOUNDS[gate]
    verdict = _compare(gate, bound.subject, bound.figure(metrics), limit, bound.why_null(metrics), bound.is_ceiling)
    is_open = _is_open(bound, verdict, metrics)
    if bound.limits_leaks and (verdict.passed or is_open) and (certain := _certain_leaks_below(gate, limit, metrics)):
        return certain
    if not is_open:
        return verdict
    sample = metrics.review and metrics.review.sample
    remedy = "A review can settle it."
    if sample:
        remedy = f"Not enough is read yet to tell. {sample.what_would_settle if bound.limits_leaks else ''}"
    detail = (
        f"{bound.subject} is {_figure_text(verdict.figure or 0, limit)}. "
        f"The range reaches both sides of the agreed floor of {limit_text(limit)}. {remedy}"
    )
    return verdict.model_copy(update={"is_open": True, "detail": detail.rstrip()})


def _is_open(bound: Bound, verdict: GateVerdict, metrics: RunMetrics) -> bool:
    """An interval that reaches both sides of a floor shows no fault in the output."""
    interval, sample = bound.sampled(metrics), metrics.review and metrics.review.sample
    can_read_more = not sample or sample.read < sample.passages
    return bool(can_read_more and not verdict.passed and interval and interval[1] >= (verdict.limit or 0))


def _certain_leaks_below(gate: str, limit: float, metrics: RunMetrics) -> GateVerdict | None:
    """Leaks that are certain outrank a figure that rests on the judge. In an audit, known values are gold too."""
    scores, known, shares = metrics.scores, metrics.known_values, {}
    if scores and scores.gold_spans:
        shares["The hidden share of the identifiers marked in advance"] = (
            scores.gold_spans - metrics.gold_leaks
        ) / scores.gold_spans
    if metrics.run.flow == "audit" and known and known.recall is not None:
        shares["The hidden share of the typed columns' values"] = known.recall
    checks = (_compare(gate, subject, share, limit, "") for subject, share in shares.items())
    return next((one for one in checks if not one.passed), None)


def leak_floor(gates: Gates) -> float | None:
    """The highest share that a gate asks to be hidden. None if no gate limits leaks."""
    limits = (one.limit for one in gates.verdicts if one.gate in _BOUNDS and _BOUNDS[one.gate].limits_leaks)
    return max((limit for limit in limits if limit is not None), default=None)


def _compare(
    gate: str, subject: str, figure: float | None, limit: float, why_null: str, is_ceiling: bool = False
) -> GateVerdict:
    agreed = f"the agreed {'ceiling' if is_ceiling else 'floor'} of {limit_text(limit)}"
    if figure is None:
        passed, detail = False, f"{subject} is undefined, so {agreed} is not met: {why_null}."
    else:
        passes, good, bad = (le, "is within", "is above") if is_ceiling else (ge, "meets", "is below")
        passed = passes(figure, limit)
        detail = f"{subject} is {_figure_text(figure, limit)}, which {good if passed else bad} {agreed}."
    return GateVerdict(gate=gate, passed=passed, figure=figure, limit=limit, detail=detail)


def limit_text(limit: float) -> str:
    """A count as it is, and a share as a percentage with all its digits."""
    return f"{limit:,}" if isinstance(limit, int) else f"{_percentage(limit):f}%"


def _figure_text(figure: float, limit: float) -> str:
    """With enough digits that rounding carries a share neither to the limit nor to none or all."""
    if isinstance(limit, int):
        return f"{figure:,}"
    exact, marks = _percentage(figure), (0, _percentage(limit), 100)
    texts = (f"{exact:.{digits}f}" for digits in count(1))
    shown = next(text for text in texts if all(Decimal(text).compare(mark) == exact.compare(mark) for mark in marks))
    return f"{shown.removesuffix('.0')}%"


def _percentage(share: float) -> Decimal:
    return (100 * Decimal(str(share))).normalize()


def _check_recall(floors: Mapping[str, float], metrics: Figures) -> Iterator[GateVerdict]:
    """A floor holds for the gold and for the known values. It is undefined only if neither can measure it."""
    of_known = list(_unaided_floors(floors, metrics.known_values.by_label if metrics.known_values else {}))
    measured = {"min_recall", *(verdict.gate for verdict in of_known)} if of_known else set()
    of_gold = _recall_floors(floors, metrics.scores)
    yield from (verdict for verdict in of_gold if verdict.figure is not None or verdict.gate not in measured)
    yield from of_known


def _unaided_floors(floors: Mapping[str, float], rows: Mapping[str, UnaidedRecall]) -> Iterator[GateVerdict]:
    named = {name: [label for label in rows if includes(canonical(name), label)] for name in floors}
    unnamed = sorted(set(rows).difference(*named.values())) if EVERY_LABEL in floors else []
    for name, labels in (named | {label: [label] for label in unnamed}).items():
        if labels:
            recall = ratio(sum(rows[one].found_unaided for one in labels), sum(rows[one].mentions for one in labels))
            limit = floors[name if name in floors else EVERY_LABEL]
            subject = f"The share of the typed columns' {name} values that were found unaided"
            yield _compare(f"min_recall:{name}", subject, recall, limit, NO_GOLD)


def _recall_floors(floors: Mapping[str, float], scores: Scores | None) -> Iterator[GateVerdict]:
    rows = {label: row for label, row in scores.labels.items() if row.support} if scores else {}
    aliases = scores.mapping.aliases if scores else {}
    kinds = {label: canonical(label, aliases) for label in rows}
    unnamed = set(rows)
    for name, limit in floors.items():
        if name == EVERY_LABEL:
            continue
        kind = canonical(name, aliases)
        # A gold label's own name means that label alone, unless it is also a parent in the tree.
        labels = [name] if name in rows and name != kind else [one for one in rows if includes(kind, kinds[one])]
        unnamed -= set(labels)
        why = f"it is scored as {root(kind)}" if root(kind) in kinds.values() else "none was marked"
        yield _recall_floor(name, [rows[label] for label in labels], limit, why if rows else NO_GOLD)
    if EVERY_LABEL in floors:
        for label in sorted(unnamed):
            yield _recall_floor(label, [rows[label]], floors[EVERY_LABEL], NO_GOLD)
        if not rows:
            yield _compare(
                "min_recall", "The share of the marked identifiers that were found", None, floors[EVERY_LABEL], NO_GOLD
            )


def _recall_floor(name: str, rows: list[ScoreWithCounts], limit: float, why_null: str) -> GateVerdict:
    recall = ratio(sum(row.true_positives for row in rows), sum(row.support for row in rows))
    subject = f"The share of the marked {name} identifiers that were found"
    return _compare(f"min_recall:{name}", subject, recall, limit, why_null)


def _unjudged_ceiling(limit: float, records: RecordCounts) -> GateVerdict:
    """Records outside the judged sample were never meant to be judged, so they do not dilute the share."""
    missing = records.failed_or_unjudged
    sampled = missing + records.judged
    figure = missing if limit >= 1 else ratio(missing, sampled)
    passed = figure is not None and figure <= limit
    ceiling = f"the agreed ceiling of {limit_text(limit) if 0 < limit < 1 else f'{limit:g}'}"
    outcome = f"so {ceiling} is not met" if figure is None else f"which is {'within' if passed else 'above'} {ceiling}"
    detail = f"{missing} of {sampled} records failed or went unchecked, {outcome}."
    return GateVerdict(gate="max_unjudged", passed=passed, figure=figure, limit=limit, detail=detail)
