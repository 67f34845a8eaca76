"""Programs written against the first release keep working."""

import pytest

from support.interface import describe_interface, describe_signature
from support.release import differences, recorded

RELEASED = recorded("interface.json")


@pytest.fixture(scope="module")
def today():
    return describe_interface()


def newly_required(released, today):
    added = today.get("parameters", {}).items()
    names = [name for name, one in added if one.get("required") and name not in released["parameters"]]
    members = released.get("members", {}).items()
    return names + [name for member, one in members if one for name in newly_required(one, today["members"][member])]


@pytest.mark.parametrize("name", RELEASED)
def test_the_released_interface_has_only_gained_optional_parts(name, today):
    assert differences(RELEASED[name], today[name]) == []
    assert newly_required(RELEASED[name], today[name]) == []


@pytest.mark.parametrize(
    ("changed", "compatible"),
    [
        (lambda a, b=1, c=2, *, d=3: None, True),
        (lambda a, c=2, b=1: None, False),
        (lambda a, b=2: None, False),
        (lambda a, *, b=1: None, False),
        (lambda a, b=1, *, c: None, False),
        (lambda a: None, False),
    ],
)
def test_the_comparison_tells_an_addition_from_a_break(changed, compatible):
    released, today = describe_signature(lambda a, b=1: None), describe_signature(changed)
    assert (differences(released, today) + newly_required(released, today) == []) == compatible
