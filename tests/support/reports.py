"""A run's reports, made from outcomes by the product's own scoring and gates."""

from leakgauge.formats.values import json_line
from leakgauge.measure.figures.estimate import Estimate, PartEstimate
from leakgauge.measure.history import StoredRun
from leakgauge.measure.metrics import parse_run
from leakgauge.model.metrics import Provenance
from leakgauge.model.outcomes import Failure
from leakgauge.model.spans import Span
from leakgauge.report.lines import describe_outcome
from leakgauge.report.page import write_report
from leakgauge.report.private import write_private_reports
from leakgauge.report.ranking import rank_outputs
from support.runs import run_of, with_gates
from support.scoring import outcome, with_output

NORA = [("Nora", "person")]


def clean(key=0):
    return outcome("Nora wrote", None, NORA, NORA, key=key)


def leaky(key=0, leaks=1):
    names = [(f"Name{letter}", "person") for letter in "abcdefghij"[:leaks]]
    return outcome(" and ".join(name for name, _ in names), None, (), names, key=key)


def repaired(one):
    spans = tuple(Span(*place, leak.label) for leak in one.coverage.leaks for place in leak.occurrences)
    return with_output(one, repaired_spans=spans, repairs=len(one.coverage.leaks))


def unjudged(key=0):
    return outcome("Nora wrote", None, NORA, key=key, failures=(Failure("extract", "timed out"),))


def failed(key=0):
    return outcome("Nora wrote", key=key, anonymized_text=None, failures=(Failure("detect", "ValueError"),))


def finished_run(outcomes, gates=None, **options):
    return with_gates(run_of(outcomes, **options), **gates or {})


def estimate_of(hidden=0.97, low=0.95, **fields):
    figures = {
        "leaks": 30,
        "leaks_interval": [10, 50],
        "direct": PartEstimate(hidden=0.99, interval=[0.97, 1], leaks=4),
        "indirect": PartEstimate(hidden=0.95, interval=[0.9, 0.98], leaks=26),
    }
    return Estimate(hidden=hidden, interval=[low, max(hidden, 0.99)], **figures | fields)


def with_estimate(run, estimate, **gates):
    """None stands for a run of a release that made no estimate."""
    stored = run.metrics.to_dict() | {"estimate": estimate}
    if estimate is None:
        del stored["coverage"]["remaining"]
    return with_gates(StoredRun(parse_run(stored), run.counts), **gates)


def ranked(outputs):
    first = next(iter(outputs.values()))
    return rank_outputs(Provenance.model_validate(first.to_dict()), outputs)


def line_of(one):
    return describe_outcome(one, with_validity=False)


def write_reports(folder, outcomes, **options):
    metrics = finished_run(outcomes, **options).metrics
    records = folder / "records.jsonl"
    records.write_text("".join(json_line(line_of(one)) for one in outcomes), encoding="utf-8")
    write_report(folder, metrics)
    write_private_reports(records, metrics)
    return folder
