import json

import pytest
import typer
from typer.testing import CliRunner

from leakgauge.cli.history import compare, history
from leakgauge.errors import GateError, InputError
from support.reports import estimate_of, with_estimate
from support.runs import corpus, gated, run_of

app = typer.Typer()
app.command()(history)
app.command()(compare)


@pytest.fixture(autouse=True)
def _three_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_HOME", str(tmp_path))
    gated(run_of(corpus(20), "aaaa1111-good"), min_coverage=0.85)
    gated(run_of(corpus(20, off=["email"]), "bbbb2222-worse"), min_coverage=0.85)
    gated(run_of(corpus(20), "cccc3333-other", "weekly", judge="another"))


def invoke(line):
    return CliRunner().invoke(app, line.split())


def test_history_lists_each_run_with_its_verdict():
    rows = [line.split() for line in invoke("history").stdout.splitlines() if "2026" in line or "2025" in line]
    assert [(row[0], row[-1]) for row in rows] == [("aaaa1111", "passed"), ("bbbb2222", "failed"), ("cccc3333", "none")]
    assert [run["id"] for run in json.loads(invoke("history --series nightly --last 1 --json").stdout)] == [
        "bbbb2222-worse"
    ]
    assert "no run" in invoke("history --series absent").stdout


def test_history_shows_the_estimate():
    gated(with_estimate(run_of(corpus(2), series="estimated"), estimate_of()))
    assert "97% (95% to 99%)" in invoke("history --series estimated").stdout
    assert json.loads(invoke("history --series estimated --json").stdout)[0]["estimate"] == estimate_of().to_dict()


def test_compare_fails_only_in_the_direction_that_got_worse():
    worse, better = invoke("compare aaaa bbbb"), invoke("compare bbbb aaaa --json")
    assert (type(worse.exception), "email" in str(worse.exception)) == (GateError, True)
    assert any("email" in line and "worse" in line for line in worse.stdout.splitlines())
    assert (better.exit_code, json.loads(better.stdout)["regressed"]) == (0, False)


def test_compare_declines_runs_with_different_judges():
    error = invoke("compare aaaa cccc").exception
    assert (type(error), str(error)) == (InputError, "Not compared: the runs have different judges.")
