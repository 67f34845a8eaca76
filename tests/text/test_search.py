from hypothesis import given
from hypothesis import strategies as st

from leakgauge.text.search import Needles

REPETITIVE = st.lists(
    st.tuples(st.text("ab", min_size=1, max_size=3), st.integers(1, 300)), min_size=1, max_size=3
).map(lambda runs: "".join(unit * times for unit, times in runs))


@given(st.lists(REPETITIVE, min_size=1, max_size=3, unique=True), REPETITIVE)
def test_short_and_long_needles_are_found_wherever_they_stand_in_order(needles, between):
    haystack = between.join(needles * 2)
    found = list(Needles(needles).find_in(haystack))
    assert sorted(found) == sorted(
        (needle, at, at + len(needle))
        for needle in needles
        for at in range(len(haystack))
        if haystack.startswith(needle, at)
    )
    assert [end for *_, end in found] == sorted(end for *_, end in found)
