"""Seeded simulations: a 95% interval holds the truth that often, and a test keeps its rate of false alarms."""

import numpy as np
import pandas as pd
import pytest

from leakgauge.measure.figures.counting import COLUMNS, build_frame
from leakgauge.measure.figures.estimate import estimate_hidden
from leakgauge.measure.figures.intervals import interval
from leakgauge.measure.figures.known_values import summarize_known_values
from leakgauge.measure.history import significance
from leakgauge.measure.history.regression import split_error_rate

TRIALS = 400
# What 400 trials may show by chance of a 95% interval and of a test at 2.5%.
LEAST_HELD, MOST_ALARMS = 0.93, 0.04
SIZES = {
    "single": lambda random, count: np.ones(count, dtype=int),
    "alike": lambda random, count: 1 + random.poisson(4, count),
    "unequal": lambda random, count: np.ceil(random.lognormal(1, 1.5, count)).astype(int),
}
FINDS = {
    "value by value": lambda random, sizes, share: random.binomial(sizes, share),
    "all or nothing": lambda random, sizes, share: sizes * (random.random(len(sizes)) < share),
}
KINDS = pytest.mark.parametrize(
    ("sizes", "finds"),
    [("single", "value by value"), *((sizes, finds) for sizes in ("alike", "unequal") for finds in FINDS)],
)


def sample(parts, wholes):
    return pd.DataFrame({"part": parts, "whole": wholes})


@KINDS
@pytest.mark.parametrize(("count", "share"), [(10, 0.8), (40, 0.95), (200, 0.99), (200, 0.6)])
def test_an_interval_holds_the_true_share(sizes, finds, count, share):
    random, held = np.random.default_rng(0), 0
    for _ in range(TRIALS):
        wholes = SIZES[sizes](random, count)
        low, high = interval(FINDS[finds](random, wholes, share), wholes)
        held += low <= share <= high
    assert held / TRIALS >= LEAST_HELD


def test_unaided_recall_holds_when_subjects_differ_in_size():
    random, held, trials = np.random.default_rng(0), 0, 100
    empty = build_frame("known", [{"label": "person"}] * 40)
    for _ in range(trials):
        mentions = SIZES["unequal"](random, 40)
        known = empty.assign(subject=range(40), mentions=mentions, found=FINDS["all or nothing"](random, mentions, 0.9))
        low, high = summarize_known_values({"known": known}).interval
        held += low <= 0.9 <= high
    assert held / trials >= LEAST_HELD


@pytest.mark.parametrize("sizes", SIZES)
def test_one_more_miss_never_raises_the_low_end(sizes):
    wholes = SIZES[sizes](np.random.default_rng(0), 200)
    lows = [interval(wholes - (np.arange(200) < misses), wholes)[0] for misses in range(20)]
    assert lows == sorted(lows, reverse=True)


def test_many_values_that_leak_one_by_one_give_a_narrow_interval():
    low, high = interval(np.random.default_rng(0).binomial(30, 0.9, 127), [30] * 127)
    assert high - low < 0.05


@pytest.mark.parametrize(("worse", "better", "p_value"), [(4, 0, 1 / 16), (6, 0, 1 / 64), (5, 1, 7 / 64), (0, 3, 1)])
def test_records_that_change_alike_get_the_sign_tests_p_value(worse, better, p_value):
    before, after = np.full(200, 3), np.full(200, 3)
    after[:worse], before[200 - better :] = 2, 2
    assert significance.paired(sample(before, 3), sample(after, 3)).p_value == pytest.approx(p_value)


def test_small_gains_do_not_offset_large_losses():
    assert significance.paired(sample([20] * 10 + [19] * 10, 20), sample([0] * 10 + [20] * 10, 20)).p_value < 0.001


def test_whole_records_that_leak_in_other_data_count_once_each():
    found = significance.unpaired(sample([5] * 50, 5), sample([0] * 4 + [5] * 46, 5))
    assert found.p_value == pytest.approx(0.0587, abs=0.001)  # Fisher's exact test of 4 records in 50 against none


@KINDS
@pytest.mark.parametrize("test", [significance.paired, significance.unpaired])
@pytest.mark.parametrize(("count", "before", "after"), [(100, 0.96, 0.96), (30, 0.7, 0.7), (100, 1, 0.97)])
def test_a_comparison_keeps_its_error_rate_and_its_interval_holds_the_change(sizes, finds, test, count, before, after):
    random, alarms, held, trials = np.random.default_rng(0), 0, 0, TRIALS // 2
    for _ in range(trials):
        old = SIZES[sizes](random, count)
        new = old if test is significance.paired else SIZES[sizes](random, count)
        found = test(sample(FINDS[finds](random, old, before), old), sample(FINDS[finds](random, new, after), new))
        alarms += before == after and bool(significance.significant([found], significance.ERROR_RATE))
        held += found.interval[0] <= after - before <= found.interval[1]
    assert alarms / trials <= MOST_ALARMS
    assert held / trials >= LEAST_HELD


@pytest.mark.parametrize("test", [significance.paired, significance.unpaired])
def test_many_labels_together_keep_the_error_rate(test):
    random, alarms, trials = np.random.default_rng(0), 0, TRIALS // 2
    for _ in range(trials):
        nights = random.binomial(1, 0.85, (2, 5, 60))
        tests = [test(sample(old, 1), sample(new, 1)) for old, new in zip(*nights, strict=True)]
        tests.append(test(*(sample(night.sum(0), 5) for night in nights)))
        alarms += bool(significance.significant(tests, significance.ERROR_RATE))
    assert alarms / trials <= MOST_ALARMS


@pytest.mark.parametrize("expected", [1, 3, 5, 20])
@pytest.mark.parametrize("later_share", [0.1, 0.5, 0.8])
def test_unchanged_records_seldom_seem_to_rise_by_chance(expected, later_share):
    events = np.random.default_rng(0).poisson([expected * later_share, expected * (1 - later_share)], (2000, 2))
    assert np.mean([significance.is_rise(*pair, later_share) for pair in events]) <= 0.02


@pytest.mark.parametrize("finds", FINDS)
def test_a_labelled_sample_holds_the_share_of_the_whole_run(finds):
    random, held, trials = np.random.default_rng(0), 0, 60
    counts = {name: build_frame(name, []) for name in COLUMNS}
    rows = build_frame("evidence", [{"key": key, "weighed": 1, "characters": 1} for key in range(400)])
    labelled = np.arange(400) < 40
    for _ in range(trials):
        spans = SIZES["unequal"](random, 400)
        hidden = FINDS[finds](random, spans, 0.9)
        gold = {"gold_hidden_direct": hidden * labelled, "gold_leaked_direct": (spans - hidden) * labelled}
        blind = rows.assign(labelled=labelled.astype(int), hidden_direct=spans, **gold)  # the models see no leak
        low, high = estimate_hidden(counts | {"evidence": blind}).interval
        held += low <= hidden.sum() / spans.sum() <= high
    assert held / trials >= LEAST_HELD


@pytest.mark.parametrize("test", [significance.paired, significance.unpaired])
def test_the_last_and_the_best_of_an_unchanged_series_together_keep_the_error_rate(test):
    random, alarms, trials = np.random.default_rng(0), 0, TRIALS // 2
    for _ in range(trials):
        *older, last, tonight = random.binomial(1, 0.85, (30, 400))
        pairs = zip((last, max(older, key=np.sum)), split_error_rate(len(older)), strict=True)
        alarms += any(significance.significant([test(sample(one, 1), sample(tonight, 1))], rate) for one, rate in pairs)
    assert alarms / trials <= MOST_ALARMS
