"""A whole `metrics.json`: of one output, or of an audit that ranks several."""

from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from leakgauge.measure.figures.coverage import RECORDS
from leakgauge.measure.figures.estimate import Estimate
from leakgauge.measure.figures.figure import Figure, Reading, Run
from leakgauge.measure.figures.groups import TABLE_RISK, TableRisk
from leakgauge.measure.figures.scores import Scores
from leakgauge.measure.figures.surrogates import SURROGATES
from leakgauge.measure.figures.table import Figures
from leakgauge.model.metrics import FailureGroup, Gates, MetricsModel, Provenance, Work

_WITHOUT_TEXT = (RECORDS, TABLE_RISK, SURROGATES)
_OUTPUTS = TypeAdapter(dict[str, Any], config=ConfigDict(hide_input_in_errors=True))


# Pydantic takes the last base's fields first, so the file begins with the provenance.
class RunMetrics(Work, Figures, Provenance):
    failures: list[FailureGroup]
    gates: Gates

    @property
    def outputs(self) -> dict[str, "RunMetrics"]:
        """As in `RankedMetrics`. A single output has an empty name."""
        return {"": self}

    @property
    def has_failures(self) -> bool:
        return bool(self.failures)

    @property
    def table_alone(self) -> TableRisk | None:
        """The groups of a table without text, on which its verdict rests."""
        table = self.risk.table
        return table if table and table.k and not self.setup.has_text else None

    def measured(self) -> list[tuple[Figure[Any], Any]]:
        """Of a table without text, the figures about text would say nothing."""
        return [pair for pair in super().measured() if not self.table_alone or pair[0] in _WITHOUT_TEXT]

    @property
    def readings(self) -> list[Reading]:
        return [reading for figure, value in self.measured() for reading in figure.readings(value, self._facts)]

    @property
    def reservations(self) -> list[str]:
        return [text for figure, value in self.measured() for text in figure.reservations(value, self._facts)]

    @property
    def statements(self) -> list[tuple[str, str]]:
        return [pair for figure, value in self.measured() for pair in figure.statements(value, self._facts)]

    @property
    def _facts(self) -> Run:
        return Run(
            is_audit=self.run.flow == "audit",
            strategy=self.setup.strategy,
            policy=self.setup.policy,
            is_judged=self.records.judged > 0,
            entity_coverage=self.entity_coverage,
            verified_coverage=self.verified_coverage,
            before_repair=" before repair" if self.coverage.repaired else "",
            has_text=self.setup.has_text,
        )


class RankedOutput(MetricsModel):
    rank: int
    output: str
    verified_coverage: float | None
    entity_coverage: float | None
    leaked: int | None
    unjudged: int
    """Failed records too."""
    hidden: float | None
    precision: float | None
    f1: float | None
    estimated_hidden: float | None = None
    masked_share: float | None = None
    linkage: float | None = None


class RankedMetrics(Provenance):
    ranking: list[RankedOutput]
    gates: Gates
    outputs: dict[str, RunMetrics]

    @property
    def has_failures(self) -> bool:
        return any(output.has_failures for output in self.outputs.values())


Metrics = RunMetrics | RankedMetrics


def parse_metrics(stored: Mapping[str, Any]) -> Metrics:
    """Of any stored version. Like `parse_run`, it raises a ValueError for anything else."""
    if "ranking" not in stored:
        return parse_run(stored)
    outputs = _OUTPUTS.validate_python(stored.get("outputs"))
    return RankedMetrics.model_validate({**stored, "outputs": {name: parse_run(one) for name, one in outputs.items()}})


def parse_run(stored: Mapping[str, Any]) -> RunMetrics:
    try:
        upgraded = _upgrade(stored)
    except (KeyError, TypeError, AttributeError):
        raise ValueError("these are not the metrics of a run") from None
    return RunMetrics.model_validate(upgraded)


def _upgrade(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """Metrics without `coverage.remaining` do not say what a repair left, so every leak is taken to remain.

    Any other figure that they lack is null, by its default.
    """
    run, coverage = stored["run"], stored["coverage"]
    if coverage.get("remaining") is not None:
        return stored
    leaks = {label: row["leaked"] for label, row in coverage["by_label"].items() if row["leaked"]}
    return {
        **stored,
        # Such a run had another embedded judge under the same version number.
        "run": run | {"version": f"{run['version']}+first"},
        "coverage": coverage | {"remaining": {"records": coverage["counts"]["records_with_leaks"], "by_label": leaks}},
        "estimate": stored.get("estimate") or estimate_not_made(stored["scores"] and Scores(**stored["scores"])),
    }


def estimate_not_made(scores: Scores | None) -> Estimate:
    """For stored metrics without an estimate. Only the leaks that its gold shows are known."""
    return Estimate(reason="this run made no estimate", known_leaks=scores.missed if scores else 0)
