"""Runs for the history and the gates, measured by the product's own scoring."""

import random
from itertools import count

from leakgauge.measure.gates import check_gates
from leakgauge.measure.history import StoredRun, save_run
from leakgauge.measure.metrics import RunMetrics
from leakgauge.measure.settings import GateSettings
from leakgauge.model.metrics import Gates
from leakgauge.run.provenance import FailureLog
from support.scoring import measured, outcome

LABELS = ("person", "email", "phone_number", "date", "iban")
SETUP = {
    "detector": "rules",
    "strategy": "redact",
    "repair": False,
    "labels": None,
    "judges": ["embedded some-model"],
    "judge_sample": None,
    "matching": "position",
    "strict_entity_protection": False,
}
HASHES = {"data": "d", "settings": "c", "judge": "j", "scope": "s", "detector": None}
_minutes = count()


def corpus(size=60, *, seed=0, recall=0.95, off=(), gold=True, judge_sees=LABELS, detector_seed=None):
    """Each record holds three values. The detector finds each by chance, unless its label is switched off."""
    data, luck = random.Random(seed), random.Random(f"detector {seed if detector_seed is None else detector_seed}")
    outcomes = []
    for key in range(size):
        values = [(f"Value{place}", label) for place, label in enumerate(data.sample(LABELS, 3))]
        found = [value for value in values if luck.random() < recall and value[1] not in off]
        seen = [value for value in values if value[1] in judge_sees]
        text = " and ".join(value for value, _ in values)
        outcomes.append(outcome(text, values if gold else None, found, seen, key=key))
    return outcomes


def run_of(outcomes, run_id=None, series="nightly", setup=None, **hashes):
    figures, counts = measured(outcomes)
    failures = FailureLog()
    for one in outcomes:
        failures.add(one)
    number = next(_minutes)
    started = f"2026-01-01T{number // 60:02}:{number % 60:02}:00+00:00"
    run = {"id": run_id or f"run-{number:04}", "started_at": started, "series": series}
    metrics = RunMetrics(
        format_version=1,
        run=run | {"flow": "evaluate", "version": "0"},
        setup=SETUP | (setup or {}),
        hashes=HASHES | hashes,
        warnings=[],
        **dict(figures),
        llm={},
        retries=[],
        batches={},
        failures=failures.groups(),
        gates=Gates.from_verdicts([]),
    )
    return StoredRun(metrics, counts)


def changed(metrics, **fields):
    return RunMetrics(**dict(metrics) | fields)


def with_gates(run, **settings):
    gates = check_gates(GateSettings(**settings), run.metrics, run.counts)
    return StoredRun(changed(run.metrics, gates=gates), run.counts)


def gated(run, **settings):
    """Check the gates and save the run, as the flow does."""
    run = with_gates(run, **settings)
    save_run(run.metrics, run.counts)
    return run.metrics.gates
