"""Several audited outputs, side by side."""

from collections.abc import Mapping

from leakgauge.core.metrics.gates import Gates
from leakgauge.core.metrics.provenance import Provenance
from leakgauge.core.metrics.run import RankedMetrics, RankedOutput, RunMetrics


def rank_outputs(provenance: Provenance, outputs: Mapping[str, RunMetrics]) -> RankedMetrics:
    """Best verified coverage first. An output with records that went unjudged ranks below any without."""

    def sort_key(name: str) -> tuple[bool, float, str]:
        coverage = outputs[name].verified_coverage
        return outputs[name].records.failed_or_unjudged > 0, 1 if coverage is None else -coverage, name

    warnings = dict.fromkeys(warning for metrics in outputs.values() for warning in metrics.warnings)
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


def _ranked(rank: int, name: str, metrics: RunMetrics) -> RankedOutput:
    return RankedOutput(
        rank=rank,
        output=name,
        verified_coverage=metrics.verified_coverage,
        entity_coverage=metrics.entity_coverage,
        leaked=metrics.coverage.counts.leaked if metrics.records.judged else None,
        unjudged=metrics.records.failed_or_unjudged,
        hidden=metrics.hidden,
        precision=metrics.scores.precision if metrics.scores else None,
        f1=metrics.f1,
    )
