"""An audited tool that hands rows back as it got them."""

import random

import pytest

from leakgauge.measure.history import compare
from leakgauge.measure.metrics import parse_metrics
from leakgauge.report.verdict import assess
from support.jobs import metrics_of
from support.reviews import FLAGGED, publish

pytestmark = pytest.mark.usefixtures("own_home")
SKIPPED = (3, 11, 20, 34, 50)


def rows(skipped=(), size=50):
    texts = {row: f"Please ask {FLAGGED} about the order of {row} boxes." for row in range(1, size + 1)}
    return [
        {"text": text, "out": text if row in skipped else text.replace(FLAGGED, "<PERSON>")}
        for row, text in texts.items()
    ]


def audit(data, out, **settings):
    return publish(data, out, ["out"], series="nightly", **settings)


def test_rows_that_came_back_with_their_identifiers_are_counted_and_named(tmp_path):
    harmless = {"text": "All is well.", "out": "All is well."}
    trimmed = {"text": f" Ask  {FLAGGED}.\r\n", "out": f"Ask {FLAGGED}."}
    metrics = metrics_of(audit([*rows((3, 11), 12), harmless, trimmed], tmp_path / "run"))
    assert metrics["unchanged"] == {"records": 3, "rows": [3, 11, 14]}
    said = "3 records came back unchanged, with identifiers in them: rows 3, 11 and 14."
    assert said in assess(parse_metrics(metrics)).reservations


@pytest.mark.parametrize(("size", "data"), [(50, "the same data"), (51, "other data")])
def test_rows_that_now_come_back_unchanged_fail_the_baseline(tmp_path, size, data):
    audit(rows(), tmp_path / "first")
    (verdict,) = metrics_of(audit(rows(SKIPPED, size), tmp_path / "second", baseline="last"))["gates"]["verdicts"]
    assert verdict["passed"] is False
    assert data in verdict["detail"]
    assert "rose from 0 to 5: rows 3, 11, 20, 34 and 50." in verdict["detail"]


def test_runs_pair_by_their_originals_in_any_order(tmp_path):
    data = rows(range(1, 21))
    first = audit(data, tmp_path / "first")
    comparison = compare(first, audit(random.Random(0).sample(data, len(data)), tmp_path / "second"))
    assert (comparison.paired, comparison.regressed) == (True, False)
    worse = rows(range(1, 29))
    assert compare(first, audit(worse[::-1], tmp_path / "third")).regressed
