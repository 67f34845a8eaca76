"""The rules, by the names that the metrics give them."""

from collections.abc import Callable, Iterator, Sequence

from leakgauge.measure.surrogates import related, single
from leakgauge.model.outcomes import Pair, Rule, SurrogateCheck

_SINGLE: dict[Rule, Callable[[Pair], bool | None]] = {
    "type": single.has_right_type,
    "gender": single.keeps_gender,
    "form": single.keeps_form,
}
_RELATED: dict[Rule, Callable[[Sequence[Pair]], related.Verdicts]] = {
    "distinct_values": related.distinct_values,
    "name_parts": related.name_parts_agree,
    "name_and_email": related.name_and_email,
    "date_order": related.date_order,
    "date_intervals": related.date_intervals,
    "age_and_birth_date": related.age_and_birth_date,
    "state_and_postcode": related.state_and_postcode,
}


def apply_rules(pairs: Sequence[Pair]) -> Iterator[SurrogateCheck]:
    """Only the checks that could be made."""
    for name, rule in _SINGLE.items():
        yield from (SurrogateCheck(pair, name, passed) for pair in pairs if (passed := rule(pair)) is not None)
    for name, relation in _RELATED.items():
        yield from (SurrogateCheck(pair, name, passed) for pair, passed in relation(pairs))
