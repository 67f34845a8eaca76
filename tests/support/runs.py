"""Runs for the history and the gates, measured by the product's own scoring."""

import random
from itertools import count

from leakgauge.config.gates import GateSettings
from leakgauge.results.gates import check_gates
from leakgauge.results.history import StoredRun, save_run
from support.scoring import measured, outcome

LABELS = ("person", "email", "phone_number", "date", "iban")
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


def run_of(outcomes, run_id=None, series="nightly", **hashes):
    summary, counts = measured(outcomes)
    number = next(_minutes)
    started = f"2026-01-01T{number // 60:02}:{number % 60:02}:00+00:00"
    run = {"id": run_id or f"run-{number:04}", "started_at": started, "series": series}
    return StoredRun(summary | {"run": run, "hashes": {"data": "d", "judge": "j", "scope": "s"} | hashes}, counts)


def gated(run, **settings):
    """Check the gates and save the run, as the flow does."""
    result = check_gates(GateSettings(**settings), run.metrics, run.counts)
    save_run(run.metrics | {"gates": result}, run.counts)
    return result
