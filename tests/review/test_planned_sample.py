import json
import shutil

import pytest

from leakgauge.review.decisions import Plan
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.measurement import AT_WILL, PLANNED, Measurement
from support.jobs import metrics_of
from support.reviews import NAME, decided, exported, imported


def gated(run, limit, interval=(0.9, 0.99), leaks=(6, 66), figures=()):
    """As if the models had put the run at 94%, which passes the gate."""
    estimate = {"hidden": 0.94, "interval": interval, "leaks": 40, "leaks_interval": leaks, "hidden_identifiers": 600}
    estimate.update(figures)
    passed = interval[0] >= limit
    verdict = {"gate": "min_hidden", "passed": passed, "figure": interval[0], "limit": limit, "detail": ""}
    metrics = metrics_of(run) | {"estimate": estimate, "gates": {"passed": passed, "verdicts": [verdict]}}
    (run / "metrics.json").write_text(json.dumps(metrics))
    shutil.rmtree(run / "private" / "review")
    return run


def read(command, run, size, seed=1):
    return imported(command, run, decided(exported(command, run, "-n", size, "--seed", seed)))


def width(estimate):
    return estimate["leaks_interval"][1] - estimate["leaks_interval"][0]


def test_a_file_that_is_read_to_its_end_is_narrower_than_one_that_stops_at_will(command, large, tmp_path):
    stopped = shutil.copytree(large, tmp_path / "stopped")
    read(command, large, 50)
    imported(command, stopped, decided(exported(command, stopped, "-n", 51, "--seed", 1))[:50])
    planned, at_will = (metrics_of(run)["estimate"] for run in (large, stopped))
    assert (planned["method"], at_will["method"]) == (PLANNED, AT_WILL)
    assert planned["leaks"] == at_will["leaks"]
    assert width(planned) < 0.65 * width(at_will)


def test_a_short_file_does_not_cut_a_plan_short(command, large):
    ReviewedRun(large).log.append(Plan(size=50))
    read(command, large, 30)
    assert (ReviewedRun(large).log.planned_sizes, metrics_of(large)["review"]["sample"]["planned"]) == ({50}, 50)
    read(command, large, 20)
    assert metrics_of(large)["estimate"]["method"] == PLANNED


def test_a_file_with_the_whole_run_is_a_planned_sample_as_on_the_page(command, small):
    read(command, small, 150)
    assert metrics_of(small)["estimate"]["method"] == PLANNED


def test_a_few_passages_leave_the_estimate_and_the_gate_alone(command, large):
    before = metrics_of(gated(large, 0.85))
    ended = imported(command, large, [line | {"leaks": []} for line in exported(command, large, "-n", 3)])
    after = metrics_of(large)
    assert (ended.status, after["estimate"]["hidden"], after["gates"]["passed"]) == (
        0,
        before["estimate"]["hidden"],
        True,
    )
    assert after["review"]["sample"]["read"] == 3
    assert "Not enough is read yet" in ended.stdout


def test_a_few_passages_that_refute_the_estimate_replace_it_at_once(command, large):
    gated(large, 0.85, leaks=(0, 5))
    lines = exported(command, large, "-n", 3)
    leaks = [[{"start": line["start"] + n, "end": line["start"] + n + 1} for n in range(9)] for line in lines]
    imported(command, large, [line | {"leaks": its} for line, its in zip(lines, leaks, strict=True)])
    assert metrics_of(large)["estimate"]["basis"] == "review"


def test_a_sample_that_agrees_with_a_pass_does_not_fail_it_for_being_small(command, large):
    ended = read(command, gated(large, 0.89), 30)
    metrics = metrics_of(large)
    sample = metrics["review"]["sample"]
    assert sample["interval"][0] < 0.89 < sample["hidden"]
    assert (ended.status, metrics["estimate"]["basis"], metrics["gates"]["passed"]) == (0, "model", True)


def test_an_estimate_that_the_sample_contradicts_is_replaced_and_applying_does_not_bring_it_back(command, large):
    read(command, gated(large, 0.9, leaks=(0, 25), figures={"leaks": 10}), 30)
    estimate = metrics_of(large)["estimate"]
    assert (estimate["basis"], estimate["leaks_interval"][0] < 25 < estimate["leaks"]) == ("review", True)
    command("review", large, "--apply")
    assert metrics_of(large)["estimate"]["basis"] == "review"


def test_found_names_raise_the_whole_estimate_with_its_direct_part(command, large):
    gated(large, 0.85, figures={"direct": {"hidden": 1, "interval": (0.9, 1), "leaks": 0}, "indirect": {"leaks": 40}})
    read(command, large, 15)
    estimate = metrics_of(large)["estimate"]
    assert (estimate["basis"], estimate["direct"]["leaks"] > 0) == ("model", True)
    assert estimate["leaks"] == estimate["direct"]["leaks"] + 40


@pytest.mark.parametrize(("limit", "is_open"), [(0.92, True), (0.99, False)])
def test_not_enough_read_is_told_from_too_many_leaks(command, large, limit, is_open):
    ended = read(command, gated(large, limit), 50)
    (verdict,) = metrics_of(large)["gates"]["verdicts"]
    assert (ended.status, verdict["passed"], verdict["is_open"]) == (1, False, is_open)
    assert ("Not enough is read yet" in verdict["detail"]) == is_open


def test_a_gate_nearer_to_the_estimate_is_said_beforehand_to_take_longer(large, tmp_path):
    runs = (gated(shutil.copytree(large, tmp_path / str(limit)), limit) for limit in (0.7, 0.87, 0.89, 0.935))
    *needed, too_close = (Measurement(ReviewedRun(run)).outlook(None).passages_needed for run in runs)
    assert 50 == needed[0] < needed[1] < needed[2]
    assert too_close is None


def test_the_size_that_was_forecast_settles_the_gate(command, large):
    size = Measurement(ReviewedRun(gated(large, 0.84))).next_size()
    assert read(command, large, size).status == 0
    assert metrics_of(large)["estimate"]["basis"] == "review"


def test_the_same_sample_measures_precision(command, large):
    lines = exported(command, large, "-n", 60, "--seed", 1)
    imported(command, large, [line | {"leaks": [], "harmless": line["masked"] * (line["row"] % 2)} for line in lines])
    masking = metrics_of(large)["masking"]
    assert masking["basis"] == "review"
    assert 0.3 < masking["interval"][0] < 0.5 < masking["interval"][1] < 0.8


def test_masks_that_nobody_was_asked_about_do_not_count_as_needed(command, large):
    before = metrics_of(large)["masking"]
    imported(command, large, [line | {"leaks": []} for line in exported(command, large, "-n", 60)])
    assert metrics_of(large)["masking"] == before
    assert NAME not in json.dumps(metrics_of(large))
