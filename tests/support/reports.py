"""A run's reports, made from outcomes by the product's own scoring and gates."""

from leakgauge.core.metrics.provenance import Provenance
from leakgauge.core.outcomes import Failure
from leakgauge.io.tables.values import json_line
from leakgauge.results.lines import describe_outcome
from leakgauge.results.ranking import rank_outputs
from leakgauge.results.report.page import write_report
from leakgauge.results.report.private import write_private_reports
from support.runs import run_of, with_gates
from support.scoring import outcome

NORA = [("Nora", "person")]


def clean(key=0):
    return outcome("Nora wrote", None, NORA, NORA, key=key)


def leaky(key=0, leaks=1):
    names = [(f"Name{letter}", "person") for letter in "abcdefghij"[:leaks]]
    return outcome(" and ".join(name for name, _ in names), None, (), names, key=key)


def unjudged(key=0):
    return outcome("Nora wrote", None, NORA, key=key, failures=(Failure(key, "extract", "timed out"),))


def failed(key=0):
    return outcome("Nora wrote", key=key, anonymized_text=None, failures=(Failure(key, "detect", "ValueError"),))


def finished_run(outcomes, gates=None, **options):
    return with_gates(run_of(outcomes, **options), **gates or {})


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
