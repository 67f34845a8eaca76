import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.review.index import expected_leaks, sampling_weights
from leakgauge.review.interval import count_leaks
from leakgauge.review.population import Population

SIZE, TRIALS = 800, 200


def run_with(rate, *, doubts_help=True, cluster=1):
    random = np.random.default_rng(0)
    doubt = random.beta(0.1, 1, SIZE)
    expected = rate * (0.2 + 8 * doubt if doubts_help else np.ones(SIZE))
    return sampling_weights(expected_leaks(doubt, np.ones(SIZE))), cluster * random.poisson(expected).astype(float)


def samples(weights, leaks, size):
    order = np.argsort(np.random.default_rng(1).exponential(size=(TRIALS, len(weights))) / weights)[:, :size]
    return Population(len(weights), weights.min(), 100 * len(weights)), weights[order], leaks[order]


def holds(count, total):
    return (count.low <= total + 1e-6) & (total <= count.high + 1e-6)


each_run = pytest.mark.parametrize(
    "run",
    [run_with(0), run_with(0.01), run_with(0.3), run_with(2), run_with(0.06, doubts_help=False, cluster=3)],
    ids=["no leak", "few", "many", "dense", "clusters that nobody doubts"],
)


@each_run
@pytest.mark.parametrize("size", [50, 150, 600])
def test_the_interval_holds_at_a_planned_size_and_is_narrower(run, size):
    planned, at_will = (count_leaks(*samples(*run, size), look) for look in (1, 0))
    assert holds(planned, run[1].sum()).mean() >= 0.9
    assert (planned.high - planned.low).mean() < 0.85 * (at_will.high - at_will.low).mean()


def test_a_later_look_is_wider_for_the_same_passages():
    first, third = (count_leaks(*samples(*run_with(0.3), 100), look) for look in (1, 3))
    assert np.all((third.low <= first.low) & (first.high < third.high))


@each_run
def test_the_interval_holds_wherever_the_reading_stops(run):
    population, weights, leaks = samples(*run, 200)
    counts = [count_leaks(population, weights[:, :size], leaks[:, :size]) for size in (5, 20, 60, 120, 200)]
    assert np.all([holds(count, run[1].sum()) for count in counts], axis=0).mean() >= 0.93


def test_weighting_by_doubt_is_unbiased_and_narrower_than_a_plain_sample():
    weights, leaks = run_with(0.4)
    weighted, plain = (count_leaks(*samples(one, leaks, 150)) for one in (weights, np.ones(SIZE)))
    assert weighted.estimate.mean() == pytest.approx(leaks.sum(), rel=0.03)
    assert (weighted.high - weighted.low).mean() < 0.85 * (plain.high - plain.low).mean()


def test_skipping_each_passage_that_leaks_does_not_make_the_run_look_clean():
    run = run_with(0.3)
    population, weights, leaks = samples(*run, 150)
    assert holds(count_leaks(population, weights, np.where(leaks > 0, np.nan, 0)), run[1].sum()).mean() >= 0.93


@given(
    st.lists(st.tuples(st.floats(0, 5), st.integers(0, 12)), min_size=1, max_size=30),
    st.integers(1, 30),
    st.integers(0, 2),
)
def test_no_figure_is_below_what_was_seen_and_reading_all_is_exact(passages, size, look):
    doubt, leaks = np.array(passages, dtype=float).T
    weights = sampling_weights(expected_leaks(doubt, np.ones(len(doubt))))
    count = count_leaks(Population(len(weights), weights.min(), 10_000), weights[:size], leaks[:size], look)
    assert weights.min() > 0.3
    assert leaks[:size].sum() <= count.low <= count.estimate <= count.high
    assert size < len(leaks) or count.high == leaks.sum()
