"""Several audited outputs, side by side."""

from collections.abc import Mapping

from leakgauge.measure.metrics import RankedMetrics, RankedOutput, RunMetrics
from leakgauge.model.metrics import Gates, Provenance

# Below this, nearly all masking is needless, and the differences are noise.
_LEAST_TELLING_PRECISION = 0.05


def rank_outputs(provenance: Provenance, outputs: Mapping[str, RunMetrics]) -> RankedMetrics:
    """Hiding more ranks higher, unless it is bought with much needless masking."""
    by_estimate = ranks_by_estimate(outputs)
    # An output without a precision, such as a rewrite, must gain nothing by that.
    lowest = min((one.masking.precision for one in outputs.values() if one.masking.precision is not None), default=1)

    def sort_key(name: str) -> tuple[bool, bool, float, float, float, str]:
        hidden, masking = _hidden_in_all_records(outputs[name], by_estimate=by_estimate), outputs[name].masking
        precision = lowest if masking.precision is None else masking.precision
        merit = _f2(hidden or 0, max(precision, _LEAST_TELLING_PRECISION))
        return hidden is None, masking.is_excessive, -merit, -(hidden or 0), masking.share or 0, name

    warnings = dict.fromkeys(
        warning if all(warning in one.warnings for one in outputs.values()) else f"{name}: {warning}"
        for name, metrics in outputs.items()
        for warning in metrics.warnings
    )
    return RankedMetrics(
        **dict(provenance.model_copy(update={"warnings": list(warnings)})),
        ranking=[_ranked(rank, name, outputs[name]) for rank, name in enumerate(sorted(outputs, key=sort_key), 1)],
        gates=Gates.from_verdicts(
            verdict.model_copy(update={"gate": f"{name}: {verdict.gate}"})
            for name, metrics in outputs.items()
            for verdict in metrics.gates.verdicts
        ),
        outputs=dict(outputs),
    )


def ranks_by_estimate(outputs: Mapping[str, RunMetrics]) -> bool:
    """Coverage is on another scale, so if one output has nothing else, all are ranked by it."""
    return all(one.estimate.hidden is not None or one.verified_coverage is None for one in outputs.values())


def _f2(hidden: float, precision: float) -> float:
    """A cut-off on the precision would put a tool that masks nothing above all others, wherever all are imprecise."""
    return 5 * hidden * precision / (4 * precision + hidden) if hidden else 0


def _hidden_in_all_records(metrics: RunMetrics, *, by_estimate: bool) -> float | None:
    """A record that is missing from the figure counts as hiding nothing, so dropping hard records gains nothing."""
    records = metrics.records
    if by_estimate:
        hidden, missing = metrics.estimate.hidden, records.failed_or_unjudged + records.needs_human_review
    else:
        hidden, missing = metrics.verified_coverage, records.failed_or_unjudged
    return None if hidden is None else hidden * max(1 - missing / records.total, 0)


def _ranked(rank: int, name: str, metrics: RunMetrics) -> RankedOutput:
    return RankedOutput(
        rank=rank,
        output=name,
        verified_coverage=metrics.verified_coverage,
        entity_coverage=metrics.entity_coverage,
        leaked=metrics.coverage.remaining.total if metrics.records.judged else None,
        unjudged=metrics.records.failed_or_unjudged,
        hidden=metrics.hidden,
        precision=metrics.scores.precision
        if metrics.scores and not metrics.masking.basis
        else metrics.masking.precision,
        f1=metrics.f1,
        estimated_hidden=metrics.estimate.hidden,
        masked_share=metrics.masking.share,
        linkage=metrics.trends.get("linkage"),
    )
