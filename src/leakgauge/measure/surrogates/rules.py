"""The rules that check surrogates, by the names that the metrics give them.

A rule on one value and its surrogate gives None where it cannot tell. A rule on a record's values tells whether those
that agreed before still do, and yields the later value with its verdict.
"""

import ipaddress
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, time, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

import phonenumbers
from stdnum import iban, luhn

from leakgauge.measure.surrogates.reading import (
    DAY_FIRST,
    MONTH_FIRST,
    PLAIN,
    gender_of,
    is_month,
    name_parts,
    plain_letters,
    read_days,
    read_time,
)
from leakgauge.model.outcomes import Pair, Rule, SurrogateCheck
from leakgauge.text.ages import TOP_AGE, read_age
from leakgauge.text.normalization import fold, words
from leakgauge.text.regions import is_zip_of

_STAND_IN = re.compile(r"\[(?:\w+|…)\]")
_TOKEN = re.compile(r"\d+|[^\W\d_]+|\S")
_DAY_SUFFIX = re.compile(r"(?<=\d)(?:[^\W\d_]{1,3}\b|[°º])")
_CODES = ("identifier", "phone_number", "postcode", "pin")
_FREE_FORM = ("ip_address", "crypto_wallet", "url", "email", "credential", "username", "coordinates", "amount")
_ADULT = 18
Verdicts = Iterator[tuple[Pair, bool]]
_SHORTEST_NAME = 3
_STATE_AND_ZIP = re.compile(r"\b([A-Z]{2}),? (\d{5})\b")
_YEARS_OF_SLACK = 2
"""An age is whole years, and the day on which it held is not known."""
_ORDERS = {True: DAY_FIRST, False: MONTH_FIRST}
_HALF_A_DAY = timedelta(hours=12)
_MOST_COMPARED = 50
"""Of each kind in a record, for the rules that compare each with each."""


def _has_right_type(pair: Pair) -> bool | None:
    """Whether the surrogate passes the test of its label that the value passes. A label in its place never does."""
    if _STAND_IN.fullmatch(pair.surrogate):
        return False
    if pair.label == "age" and (years := read_age(pair.value)) is not None:
        new = read_age(pair.surrogate.replace("+", ""))
        return new is not None and (new >= _ADULT, new >= TOP_AGE) == (years >= _ADULT, years >= TOP_AGE)
    is_one = _TESTS.get(pair.label) or _TESTS.get(pair.family)
    return bool(is_one(pair.surrogate)) if is_one and is_one(pair.value) else None


def _keeps_gender(pair: Pair) -> bool | None:
    """Of a given name. One word under the label `person` may be a surname."""
    if pair.family != "person" or pair.label == "last_name":
        return None
    old, new = name_parts(pair.value), name_parts(pair.surrogate)
    if not new or len(old) < (1 if pair.label == "first_name" else 2):
        return None
    before, after = gender_of(old[0]), gender_of(new[0])
    return before == after if before and after else None


def _keeps_form(pair: Pair) -> bool | None:
    """A code's shape, a date's layout, and otherwise the script and the letter case."""
    kinds = (pair.label, pair.family)
    if _STAND_IN.fullmatch(pair.surrogate) or (pair.label != "pin" and any(kind in _FREE_FORM for kind in kinds)):
        return None
    if any(kind in _CODES for kind in kinds):
        return _shape(pair.value) == _shape(pair.surrogate)
    if pair.family == "date":
        return _layout(pair.value) == _layout(pair.surrogate) if read_days(pair.value) else None
    if pair.family == "person" and len(pair.value.split()) != len(pair.surrogate.split()):
        return False
    return _lettering(pair.value) == _lettering(pair.surrogate) if any(map(str.isalpha, pair.surrogate)) else None


def _shape(code: str) -> str:
    """Any digit of a long hexadecimal code may be a letter."""
    if re.fullmatch(r"(?i)[0-9a-f:.-]{14,}", code) and re.search(r"(?i)[a-f]|^(?:\w\w[:-]){5}", code):
        return re.sub(r"\w", "x", code)
    return "".join("0" if one.isdigit() else "A" if one.isupper() else "a" if one.isalpha() else one for one in code)


def _layout(written: str) -> list[str]:
    return [
        ("year" if len(token) == 4 else "number") if token.isdigit() else _word_in_a_date(token)
        for token in _TOKEN.findall(_DAY_SUFFIX.sub("", written))
    ]


def _word_in_a_date(token: str) -> str:
    return f"{'month' if is_month(token) else 'word'} {_case(token)}" if token.isalpha() else token


def _lettering(text: str) -> tuple[list[str], str]:
    scripts = (unicodedata.name(one, "").partition(" ")[0] for one in text if one.isalpha() and one not in "ºªー")
    return [script for script, _ in groupby(scripts)], _case(text)


def _case(text: str) -> str:
    return "upper" if text.isupper() else "lower" if text.islower() else "mixed"


def _is_phone_number(value: str) -> bool:
    """Only a number with its country code says by which plan to test it."""
    try:
        return phonenumbers.is_possible_number(phonenumbers.parse(value))
    except phonenumbers.NumberParseException:
        return False


def _is_ip_address(value: str) -> bool:
    try:
        ipaddress.ip_address(value)
    except ValueError:
        return False
    return True


def _is_card_number(value: str) -> bool:
    digits = re.sub(r"[ -]", "", value)
    return 13 <= len(digits) <= 19 and luhn.is_valid(digits)


_TESTS: dict[str, Callable[[str], object]] = {
    "person": lambda value: name_parts(value) and not any(map(str.isdigit, value)),
    "date": read_days,
    "time": re.compile(r"(?:[01]?\d|2[0-3])[:.h][0-5]\d").match,
    "email": re.compile(r"[^@\s]+@[\w-]+(?:\.[\w-]+)+").fullmatch,
    "url": re.compile(r"(?:\w+://)?[\w-]+(?:\.[\w-]+)+(?:[/?#:]\S*)?").fullmatch,
    "phone_number": _is_phone_number,
    "ip_address": _is_ip_address,
    "mac_address": re.compile(r"(?i)[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}").fullmatch,
    "iban": iban.is_valid,
    "credit_card": _is_card_number,
}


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


def _distinct_values(pairs: Sequence[Pair]) -> Verdicts:
    """Two names, addresses or codes that differed still differ."""
    kinds = Counter(pair.label for pair in pairs)
    owners: dict[tuple[str, tuple[str, ...]], set[str]] = {}
    for pair in pairs:
        if kinds[pair.label] > 1 and pair.family in ("person", "email", "phone_number", "identifier", "username"):
            others = owners.setdefault((pair.label, words(fold(pair.surrogate))), set())
            others.add(_skeleton(pair.value))
            yield pair, len(others) == 1


def _name_parts_agree(pairs: Sequence[Pair]) -> Verdicts:
    """A word that two names share is one word in their surrogates too."""
    first_seen: dict[str, str] = {}
    for pair in pairs:
        replaced = _replaced_words(pair)
        if shared := [first_seen[word] == new for word, new in replaced.items() if word in first_seen]:
            yield pair, all(shared)
        for word, new in replaced.items():
            first_seen.setdefault(word, new)


def _name_and_email(pairs: Sequence[Pair]) -> Verdicts:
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


def _date_order(pairs: Sequence[Pair]) -> Verdicts:
    for pair, readings in _neighbours(pairs):
        yield pair, any(earlier.keeps_order_with(later) for earlier, later in readings)


def _date_intervals(pairs: Sequence[Pair]) -> Verdicts:
    for pair, readings in _neighbours(pairs):
        yield pair, any(earlier.keeps_interval_to(later) for earlier, later in readings)


def _age_and_birth_date(pairs: Sequence[Pair]) -> Verdicts:
    """For a record with one of each. Its dates move together, so only the age can part from them."""
    births = {min(moves.values()) for pair in pairs if pair.label == "date_of_birth" and (moves := _moves(pair))}
    ages = [pair for pair in pairs if pair.label == "age"]
    if len(births) == 1 and len({read_age(pair.value) for pair in ages}) == 1:
        for pair in ages:
            old, new = read_age(pair.value), read_age(pair.surrogate)
            if old is not None and new is not None and old < TOP_AGE:
                yield pair, abs(new - old) <= _YEARS_OF_SLACK


def _state_and_postcode(pairs: Sequence[Pair]) -> Verdicts:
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


_SINGLE: dict[Rule, Callable[[Pair], bool | None]] = {
    "type": _has_right_type,
    "gender": _keeps_gender,
    "form": _keeps_form,
}
_RELATED: dict[Rule, Callable[[Sequence[Pair]], Verdicts]] = {
    "distinct_values": _distinct_values,
    "name_parts": _name_parts_agree,
    "name_and_email": _name_and_email,
    "date_order": _date_order,
    "date_intervals": _date_intervals,
    "age_and_birth_date": _age_and_birth_date,
    "state_and_postcode": _state_and_postcode,
}


def apply_rules(pairs: Sequence[Pair]) -> Iterator[SurrogateCheck]:
    """Only the checks that could be made."""
    for name, rule in _SINGLE.items():
        yield from (SurrogateCheck(pair, name, passed) for pair in pairs if (passed := rule(pair)) is not None)
    for name, relation in _RELATED.items():
        yield from (SurrogateCheck(pair, name, passed) for pair, passed in relation(pairs))
