"""Whether the values of a record that agreed before still do. Each rule yields the later value and its verdict."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from leakgauge.measure.surrogates.reading import (
    DAY_FIRST,
    MONTH_FIRST,
    PLAIN,
    name_parts,
    plain_letters,
    read_days,
    read_time,
)
from leakgauge.model.outcomes import Pair
from leakgauge.text.ages import TOP_AGE, read_age
from leakgauge.text.normalization import fold, words
from leakgauge.text.regions import is_zip_of

Verdicts = Iterator[tuple[Pair, bool]]
_SHORTEST_NAME = 3
_STATE_AND_ZIP = re.compile(r"\b([A-Z]{2}),? (\d{5})\b")
_YEARS_OF_SLACK = 2
"""An age is whole years, and the day on which it held is not known."""
_ORDERS = {True: DAY_FIRST, False: MONTH_FIRST}
_HALF_A_DAY = timedelta(hours=12)
_MOST_COMPARED = 50
"""Of each kind in a record, for the rules that compare each with each."""


class _Move(NamedTuple):
    old: datetime
    new: datetime
    slack: timedelta
    """What the value leaves open: a date may lie at any time of its day."""

    def keeps_interval_to(self, other: "_Move") -> bool:
        return abs((self.new - self.old) - (other.new - other.old)) < max(self.slack, other.slack)

    def keeps_order_with(self, other: "_Move") -> bool:
        before, after = (self.old < other.old, self.old > other.old), (self.new < other.new, self.new > other.new)
        return before == after or self.keeps_interval_to(other)


def distinct_values(pairs: Sequence[Pair]) -> Verdicts:
    """Two names, addresses or codes that differed still differ."""
    kinds = Counter(pair.label for pair in pairs)
    owners: dict[tuple[str, tuple[str, ...]], set[str]] = {}
    for pair in pairs:
        if kinds[pair.label] > 1 and pair.family in ("person", "email", "phone_number", "identifier", "username"):
            others = owners.setdefault((pair.label, words(fold(pair.surrogate))), set())
            others.add(_skeleton(pair.value))
            yield pair, len(others) == 1


def name_parts_agree(pairs: Sequence[Pair]) -> Verdicts:
    """A word that two names share is one word in their surrogates too."""
    first_seen: dict[str, str] = {}
    for pair in pairs:
        replaced = _replaced_words(pair)
        if shared := [first_seen[word] == new for word, new in replaced.items() if word in first_seen]:
            yield pair, all(shared)
        for word, new in replaced.items():
            first_seen.setdefault(word, new)


def name_and_email(pairs: Sequence[Pair]) -> Verdicts:
    """An address that held a word of a name holds that word's surrogate."""
    replaced = [
        (plain_letters(word), plain_letters(new))
        for pair in [one for one in pairs if one.family == "person"][:_MOST_COMPARED]
        for word, new in _replaced_words(pair).items()
    ]
    for pair in pairs:
        if pair.label == "email":
            before, after = (plain_letters(one.partition("@")[0]) for one in (pair.value, pair.surrogate))
            if held := [new in after for word, new in replaced if word in before]:
                yield pair, any(held)


def date_order(pairs: Sequence[Pair]) -> Verdicts:
    for pair, readings in _neighbours(pairs):
        yield pair, any(earlier.keeps_order_with(later) for earlier, later in readings)


def date_intervals(pairs: Sequence[Pair]) -> Verdicts:
    for pair, readings in _neighbours(pairs):
        yield pair, any(earlier.keeps_interval_to(later) for earlier, later in readings)


def age_and_birth_date(pairs: Sequence[Pair]) -> Verdicts:
    """For a record with one of each. Its dates move together, so only the age can part from them."""
    births = {min(moves.values()) for pair in pairs if pair.label == "date_of_birth" and (moves := _moves(pair))}
    ages = [pair for pair in pairs if pair.label == "age"]
    if len(births) == 1 and len({read_age(pair.value) for pair in ages}) == 1:
        for pair in ages:
            old, new = read_age(pair.value), read_age(pair.surrogate)
            if old is not None and new is not None and old < TOP_AGE:
                yield pair, abs(new - old) <= _YEARS_OF_SLACK


def state_and_postcode(pairs: Sequence[Pair]) -> Verdicts:
    """A US ZIP code that lay in a state of the record lies in that state's surrogate."""
    states = [pair for pair in pairs if pair.label in ("state", "location")][:_MOST_COMPARED]
    for pair in pairs:
        if pair.family != "location":
            continue
        if (old := _STATE_AND_ZIP.search(pair.value)) and is_zip_of(old[1], old[2]):
            new = _STATE_AND_ZIP.search(pair.surrogate)
            yield pair, bool(new and is_zip_of(new[1], new[2]))
        elif homes := [state for state in states if is_zip_of(state.value, pair.value)]:
            yield pair, any(is_zip_of(state.surrogate, pair.surrogate) for state in homes)


def _skeleton(value: str) -> str:
    """The same for Jürgen, Juergen and Jurgen, and for a code however it is spaced."""
    letters = plain_letters(value)
    return re.sub(r"(?<=[aou])e", "", letters) + "".join(filter(str.isdigit, value))


def _replaced_words(pair: Pair) -> dict[str, str]:
    old, new = (name_parts(pair.value), name_parts(pair.surrogate)) if pair.family == "person" else ([], [])
    aligned = zip(old, new, strict=True) if len(old) == len(new) else ()
    return {word: other for word, other in aligned if len(word) >= _SHORTEST_NAME}


def _moves(pair: Pair) -> dict[str, _Move]:
    """In each order of the fields in which both the value and its surrogate can be read."""
    old, new = read_days(pair.value), read_days(pair.surrogate)
    (start, slack), (end, _) = (read_time(one) or (timedelta(), _HALF_A_DAY) for one in (pair.value, pair.surrogate))
    return {
        order: _Move(
            datetime.combine(old[order], time()) + start,
            datetime.combine(new[order], time()) + end,
            slack if start or end else _HALF_A_DAY,
        )
        for order in old
        if order in new
    }


def _neighbours(pairs: Sequence[Pair]) -> Iterator[tuple[Pair, list[tuple[_Move, _Move]]]]:
    """Each date with the one before it. If one order of day and month fits all of the record's, both are read in it."""
    dated = [(pair, _orders(pair)) for pair in pairs if pair.family == "date" and read_days(pair.surrogate)]
    dated = [(pair, orders) for pair, orders in dated if orders]
    common = set(_ORDERS.values()).intersection(*(orders for _, orders in dated if PLAIN not in orders))
    for (before, earlier), (pair, later) in pairwise(dated):
        readings = [(one, other) for one in earlier for other in later]
        if common:
            readings = [both for both in readings if any(set(both) <= {order, PLAIN} for order in common)]
        starts, ends = _moves(before), _moves(pair)
        yield pair, [(starts[one], ends[other]) for one, other in readings if one in starts and other in ends]


def _orders(pair: Pair) -> set[str]:
    possible = set(read_days(pair.value))
    return possible if pair.day_first is None else possible & {_ORDERS[pair.day_first], PLAIN}
