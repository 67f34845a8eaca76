"""`report.html`. It is made of metrics alone, so it can hold nothing from the records."""

from pathlib import Path

from leakgauge.measure.figures.coverage import leak_rows
from leakgauge.measure.figures.review import with_found_leaks
from leakgauge.measure.metrics import RankedMetrics, RunMetrics
from leakgauge.report.ranking import ranks_by_estimate
from leakgauge.report.safe_harbor import safe_harbor_rows
from leakgauge.report.tables import NOTHING, error_rows, failure_rows, gate_rows, mapping_rows, retry_rows, verdict_word
from leakgauge.report.templating import write_page
from leakgauge.report.tradeoff import outputs_chart, series_chart
from leakgauge.report.trend import recent_runs, trend_chart
from leakgauge.report.verdict import assess

REPORT = "report.html"


def write_report(folder: Path, metrics: RunMetrics) -> None:
    runs, scores = recent_runs(metrics), metrics.scores
    write_page(
        folder / REPORT,
        "report.html.j2",
        style="report.css",
        metrics=metrics,
        assessment=assess(metrics),
        gates=gate_rows(metrics.gates),
        safe_harbor=safe_harbor_rows(metrics),
        tables={table.key: table.rows(value) for figure, value in metrics.measured() for table in figure.tables},
        leak_rows=with_found_leaks(leak_rows(metrics.coverage), metrics.review),
        runs=len(runs),
        chart=trend_chart(runs),
        tradeoff=series_chart(runs),
        errors=scores and error_rows(scores),
        mapping=scores and [row for row in mapping_rows(scores) if {*row.values()} - {row["scored as"], NOTHING}],
        failures=failure_rows(metrics),
        retries=retry_rows(metrics),
    )


def write_ranking(folder: Path, metrics: RankedMetrics) -> None:
    """The page above an audit's several outputs, which links to the report in each one's folder."""
    write_page(
        folder / REPORT,
        "ranking.html.j2",
        style="report.css",
        metrics=metrics,
        assessment=assess(metrics),
        gates=gate_rows(metrics.gates),
        verdicts={name: verdict_word(one.gates) for name, one in metrics.outputs.items() if one.gates.verdicts},
        report=REPORT,
        by_estimate=ranks_by_estimate(metrics.outputs),
        tradeoff=outputs_chart(metrics),
    )
