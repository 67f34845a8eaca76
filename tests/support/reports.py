"""A run's reports, made from outcomes by the product's own scoring and gates."""

from leakgauge.config.gates import GateSettings
from leakgauge.core.outcomes import Failure
from leakgauge.io.tables.values import json_line
from leakgauge.results.gates import check_gates
from leakgauge.results.lines import describe_outcome
from leakgauge.results.publish.failures import FailureLog
from leakgauge.results.report.page import write_report
from leakgauge.results.report.private import write_private_reports
from support.runs import run_of
from support.scoring import outcome

SETUP = {
    "detector": "rules",
    "strategy": "redact",
    "repair": False,
    "labels": None,
    "judges": ["embedded some-model"],
    "matching": "position",
}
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


def finished_run(outcomes, gates=None, setup=None, **naming):
    run, failures = run_of(outcomes, **naming), FailureLog()
    for one in outcomes:
        failures.add(one)
    run.metrics["run"].update(flow="evaluate", version="0")
    run.metrics.update(setup=SETUP | (setup or {}), warnings=[], llm={}, retries=[], failures=failures.summary())
    run.metrics["gates"] = check_gates(GateSettings(**gates or {}), run.metrics, run.counts)
    return run


def line_of(one):
    return describe_outcome(one, with_validity=False)


def write_reports(folder, outcomes, **options):
    metrics = finished_run(outcomes, **options).metrics
    records = folder / "records.jsonl"
    records.write_text("".join(json_line(line_of(one)) for one in outcomes), encoding="utf-8")
    write_report(folder, metrics)
    write_private_reports(records, metrics)
    return folder
