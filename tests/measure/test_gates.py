from dataclasses import replace

import pytest
from pydantic import ValidationError

from leakgauge.errors import SettingsError
from leakgauge.measure.figures.estimate import Estimate
from leakgauge.measure.history import compare
from leakgauge.measure.history.regression import check_baseline
from leakgauge.measure.settings import GateSettings
from leakgauge.model.outcomes import Failure
from support.reports import estimate_of, with_estimate
from support.runs import corpus, gated, run_of
from support.scoring import outcome

TEXT = "Nora met Lind at nora@example.org"
GOLD = [("Nora", "first_name"), ("Lind", "last_name"), ("nora@example.org", "email")]


@pytest.fixture(autouse=True)
def _empty_history(tmp_path, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_HOME", str(tmp_path))


def unjudged(outcomes):
    return [replace(one, coverage=None, failures=(Failure("extract", "timed out"),)) for one in outcomes]


def detail(result):
    return result.verdicts[-1].detail


@pytest.mark.parametrize(
    ("settings", "failing"),
    [
        ({"min_coverage": 0.6, "min_f1": 0.8}, []),
        ({"min_coverage": 0.7, "min_f1": 0.9}, ["min_coverage", "min_f1"]),
        ({"min_recall": 0.5}, ["min_recall:last_name"]),
        ({"min_recall": {"PERSON": 0.5, "*": 1}}, []),
        ({"min_recall": {"person": 0.6, "EMAIL_ADDRESS": 1}}, ["min_recall:person"]),
        ({"min_recall": {"iban": 0}}, ["min_recall:iban"]),
    ],
)
def test_floors_name_what_fell_short(settings, failing):
    result = gated(run_of([outcome(TEXT, GOLD, GOLD[::2], GOLD)]), **settings)
    assert [verdict.gate for verdict in result.verdicts if not verdict.passed] == failing
    assert result.passed is (not failing)


def test_a_figure_just_below_its_floor_is_not_rounded_up_to_it():
    run = run_of([outcome(TEXT, GOLD, GOLD[::2], GOLD)])
    assert detail(gated(run, min_coverage=0.6667)).endswith("is 66.667%, which is below the agreed floor of 66.67%.")


@pytest.mark.parametrize(
    ("estimate", "passed", "said"),
    [
        (estimate_of(0.97, low=0.9), True, "is 90%, which meets the agreed floor of 90%"),
        (estimate_of(0.97, low=0.89), False, "is 89%. The range reaches both sides of the agreed floor of 90%"),
        (Estimate(reason="too few records were judged"), False, "too few records were judged"),
        (None, False, "no estimate"),
    ],
)
def test_min_hidden_needs_the_low_end_of_an_estimate(estimate, passed, said):
    result = with_estimate(run_of(corpus(2)), estimate, min_hidden=0.9).metrics.gates
    assert (result.passed, said in detail(result)) == (passed, True)


def test_without_gates_a_run_neither_passes_nor_fails():
    assert gated(run_of(corpus(2))).to_dict() == {"passed": None, "verdicts": []}


@pytest.mark.parametrize(
    "settings",
    [{"min_coverage": 0}, {"min_f1": 0}, {"min_recall": 0}, {"min_recall": {"email": 0}}, {"baseline": "last"}],
)
def test_a_null_figure_fails_its_gate(settings):
    result = gated(run_of(unjudged(corpus(2, gold=False))), **settings)
    assert (result.passed, result.verdicts[0].figure) == (False, None)


@pytest.mark.parametrize(("limit", "passed"), [(0, False), (0.4, False), (0.5, True), (1, False), (2, True)])
def test_the_ceiling_counts_failed_and_unjudged_records_but_not_those_outside_the_sample(limit, passed):
    records = corpus(6)
    records[:2] = unjudged([records[0], replace(records[1], anonymized=None)])
    records[4:] = [replace(one, coverage=None) for one in records[4:]]
    assert gated(run_of(records), max_unjudged=limit).passed is passed


@pytest.mark.parametrize(
    "settings", [{"min_f1": 90}, {"min_recall": {}}, {"min_recall": {"a": 2}}, {"max_unjudged": -1}]
)
def test_impossible_limits_are_refused(settings):
    with pytest.raises(ValidationError):
        GateSettings(**settings)


@pytest.mark.parametrize("gold", [True, False])
@pytest.mark.parametrize("data", [{}, {"seed": 1}], ids=["same data", "new data"])
def test_a_label_switched_off_trips_the_gate_and_an_unchanged_detector_does_not(gold, data):
    hashes = {"data": "new"} if data else {}
    assert gated(run_of(corpus(gold=gold)), baseline="last").passed is None
    result = gated(run_of(corpus(gold=gold, off=["email"], **data), **hashes), baseline="last")
    assert result.passed is False
    assert [label for label in ("email", "person", "date", "iban") if f" {label} " in detail(result)] == ["email"]
    assert gated(run_of(corpus(gold=gold, **data), **hashes), baseline="last").passed is True


def test_on_the_same_data_a_lost_label_trips_even_if_the_judge_is_blind_to_it():
    gated(run_of(corpus(8, gold=False, judge_sees=["person"]), "pinned"))
    result = gated(run_of(corpus(8, gold=False, judge_sees=["person"], off=["iban"])), baseline="pinned")
    assert (result.passed, "iban detections fell" in detail(result)) == (False, True)


def test_a_regression_has_one_line_for_each_label():
    gated(run_of(corpus(recall=1), "pinned"))
    first, *lines = detail(gated(run_of(corpus(recall=1, off=["email", "iban"])), baseline="pinned")).splitlines()
    assert first == "Worse than run pinned (the same data)."
    assert sorted(line.split()[1] for line in lines) == ["email", "iban", "overall"]
    assert all("Also down: " in line for line in lines)


def test_pairing_finds_a_fall_that_new_data_would_leave_in_doubt():
    before, worse = run_of(corpus(100, recall=0.8)), corpus(100, recall=0.74)
    assert compare(before, run_of(worse)).regressed is True
    assert compare(before, run_of(worse, data="new")).regressed is False


def test_four_worse_records_may_be_chance_and_eight_may_not():
    def run(worse):
        return run_of([outcome(TEXT, GOLD, GOLD[: 2 if key < worse else 3], GOLD, key=key) for key in range(200)])

    assert [compare(run(0), run(worse)).regressed for worse in (4, 8)] == [False, True]


def night(leaks, run_id=None, label="email", **hashes):
    """Of 100 new records, `leaks` leave their value with this label."""
    found = [[one for one in GOLD if key >= leaks or one[1] != label] for key in range(100)]
    return run_of([outcome(TEXT, None, one, GOLD, key=key) for key, one in enumerate(found)], run_id, **hashes)


@pytest.mark.parametrize("data", ["d", None], ids=["same data", "new data"])
def test_a_slow_decline_fails_against_the_best_run_until_it_is_accepted(data):
    gated(night(0, "best", data=data), baseline="last")
    assert [gated(night(leaks, data=data), baseline="last").passed for leaks in (3, 5)] == [True, True]
    result = gated(night(11, data=data), baseline="last")
    assert (result.passed, "best, run best" in detail(result), " email " in detail(result)) == (False, True, True)
    gated(night(11, data=data))
    assert gated(night(11, data=data), baseline="last").passed is True


def test_one_lucky_night_among_many_is_no_measure():
    for leaks in (8, 7, 9, 6, 3, 1, 5, 10):
        assert not gated(night(leaks, data=None), baseline="last").failed
    assert compare(night(1, data=None), night(11, data=None)).regressed
    assert gated(night(11, data=None), baseline="last").passed is True


def test_a_failed_run_or_another_series_is_no_baseline():
    gated(run_of(corpus(), "good"))
    gated(run_of(corpus(off=["email"]), series="other"))
    for _ in range(2):
        result = gated(run_of(corpus(off=["email"])), baseline="last")
        assert (result.passed, "run good" in detail(result)) == (False, True)


@pytest.mark.parametrize("hashes", [{"judge": "other"}, {"scope": "other"}])
def test_other_judges_or_scopes_are_not_compared_and_that_is_no_pass(hashes):
    gated(run_of(corpus(5), "pinned"))
    pinned, last = (gated(run_of(corpus(5), **hashes), baseline=baseline) for baseline in ("pinned", "last"))
    assert (pinned.passed, last.passed) == (False, None)
    assert f"different {next(iter(hashes))}s" in detail(pinned)


def before_upgrade(outcomes):
    gated(with_estimate(run_of(outcomes, "released"), None))


def after_upgrade(outcomes, run_id=None, **setup):
    setup = {"judges": ["embedded new-model"]} | setup
    return with_estimate(run_of(outcomes, run_id, setup=setup, judge="new"), estimate_of())


@pytest.mark.parametrize("baseline", ["last", "released"])
@pytest.mark.parametrize(("off", "passed"), [((), True), (["email"], False)])
def test_gold_is_still_compared_after_an_upgrade_changed_the_judge(baseline, off, passed):
    before_upgrade(corpus())
    result = gated(after_upgrade(corpus(off=off, judge_sees=["date"])), baseline=baseline)
    assert (result.passed, "upgrade" in detail(result), "verified" in detail(result)) == (passed, True, False)


def test_without_gold_the_first_run_after_an_upgrade_says_so_and_becomes_the_baseline():
    before_upgrade(corpus(gold=False))
    pinned = gated(after_upgrade(corpus(gold=False)), baseline="released")
    assert (pinned.passed, "give this run as the baseline" in detail(pinned)) == (False, True)
    first = gated(after_upgrade(corpus(gold=False), "first"), baseline="last")
    assert (first.passed, "upgrade" in detail(first)) == (None, True)
    second = gated(after_upgrade(corpus(gold=False, off=["email"])), baseline="last")
    assert (second.passed, "run first" in detail(second)) == (False, True)


@pytest.mark.parametrize("setup", [{"judges": ["LLM big"]}, {"matching": "value"}])
def test_a_judge_that_the_user_changed_is_not_put_down_to_the_upgrade(setup):
    before_upgrade(corpus(5))
    assert "different judges" in detail(gated(after_upgrade(corpus(5), **setup), baseline="released"))


def test_a_night_with_another_judge_does_not_hide_a_regression():
    gated(run_of(corpus()))
    gated(run_of(corpus(off=["email"]), judge="other"), baseline="last")
    assert gated(run_of(corpus(off=["email"])), baseline="last").passed is False


def regression_is_caught(**hashes):
    result = gated(run_of(corpus(off=["email"], seed=2), data="tonight", **hashes), baseline="last")
    return result.passed is False and "run regular" in detail(result)


@pytest.mark.parametrize("baseline", ["last", None])
@pytest.mark.parametrize("recorded", ["export", None], ids=["today's entry", "entry that names no input"])
def test_a_run_on_another_input_does_not_become_the_baseline(baseline, recorded):
    gated(run_of(corpus(), "regular", input=recorded))
    assert not gated(run_of(corpus(seed=1), data="other", input="other"), baseline=baseline).failed
    assert regression_is_caught(input="export")


def test_an_input_with_a_new_name_is_still_compared():
    gated(run_of(corpus(), "regular", input="monday"))
    assert regression_is_caught(input="tuesday")


def test_a_run_too_small_to_fail_does_not_become_the_baseline():
    gated(run_of(corpus(), "regular"), baseline="last")
    assert gated(run_of(corpus(2, off=["email"]), data="cut short"), baseline="last").passed is True
    assert regression_is_caught()


def test_a_run_that_passed_its_comparison_becomes_the_baseline():
    gated(run_of(corpus(), input="export"), baseline="last")
    gated(run_of(corpus(50, seed=1), "regular", data="next", input="export"), baseline="last")
    assert regression_is_caught(input="export")


def test_a_run_without_the_gate_accepts_a_fall_for_its_own_setup_only():
    gated(run_of(corpus(), "regular", detector="usual"), baseline="last")
    gated(run_of(corpus(off=["email"]), detector="tried out"))
    assert regression_is_caught(detector="usual")
    assert gated(run_of(corpus(off=["email"]), detector="tried out"), baseline="last").passed is True


def test_a_trial_after_an_accepted_fall_does_not_become_the_baseline():
    gated(run_of(corpus(recall=1), detector="first"), baseline="last")
    gated(run_of(corpus(), detector="usual"))
    gated(run_of(corpus(off=["email"]), detector="tried out"))
    assert gated(run_of(corpus(off=["email"], seed=2), data="tonight", detector="usual"), baseline="last").failed


@pytest.mark.parametrize("recorded", ["old name", None], ids=["renamed input", "entry that names no input"])
@pytest.mark.parametrize(
    ("size", "detector", "baseline"), [(2, None, "last"), (60, "tried out", None)], ids=["too small", "a trial"]
)
def test_an_inputs_first_run_is_not_the_baseline_just_for_being_first(recorded, size, detector, baseline):
    gated(run_of(corpus(), "regular", input=recorded), baseline="last")
    first = run_of(corpus(size, off=["email"]), data="first", input="export", detector=detector)
    assert not gated(first, baseline=baseline).failed
    assert regression_is_caught(input="export")


def test_a_small_input_keeps_its_own_baseline_beside_a_large_one():
    gated(run_of(corpus(200, seed=1), data="large", input="other"), baseline="last")
    gated(run_of(corpus(), "regular", input="export"), baseline="last")
    assert regression_is_caught(input="export")


def test_coverage_that_became_null_fails_although_the_gold_figures_hold():
    gated(run_of(corpus(5)))
    assert gated(run_of(unjudged(corpus(5))), baseline="last").passed is False


def test_a_missing_pinned_baseline_is_refused_early_and_fails_late():
    check_baseline(GateSettings(baseline="last"))
    with pytest.raises(SettingsError, match="gone"):
        check_baseline(GateSettings(baseline="gone"))
    assert gated(run_of(corpus(2)), baseline="gone").passed is False
