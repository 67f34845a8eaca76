from hypothesis import given
from hypothesis import strategies as st

from leakgauge.flows.edits import describe_differences, merge

flat = st.dictionaries(st.sampled_from(["a", "b", "c"]), st.sampled_from([0, 0.5, "x", ["y"]]))
values = st.builds(lambda own, more: own | ({"more_settings": more} if more else {}), flat, flat)


@given(values, values)
def test_a_side_that_alone_has_changed_wins(applied, changed):
    assert merge(applied, changed, applied) == merge(applied, applied, changed) == changed


@given(values, values, values)
def test_a_second_restart_changes_nothing(applied, defined, current):
    merged = merge(applied, defined, current)
    assert merge(defined, defined, merged) == merged


@given(values, values)
def test_a_difference_is_always_described(defined, current):
    assert bool(list(describe_differences(defined, current))) == (defined != current)


def test_more_settings_are_merged_key_by_key():
    applied, defined, current = ({"more_settings": one} for one in ({"a": 1}, {"a": 2}, {"a": 1, "b": 3}))
    assert merge(applied, defined, current) == {"more_settings": {"a": 2, "b": 3}}
