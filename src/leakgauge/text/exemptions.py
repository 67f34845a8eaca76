"""What a policy lets stand, value by value. Detection, the judges and scoring all ask here; in doubt, it goes."""

import re
from collections.abc import Iterator

from leakgauge.model.labels import Scope, root
from leakgauge.text.ages import TOP_AGE, may_hold_top_age, read_age, read_duration
from leakgauge.text.dates import last_year_of_top_age, may_be_a_time_or_code, read_bare_years, read_year
from leakgauge.text.public_people import public_names_in
from leakgauge.text.public_urls import is_public_url
from leakgauge.text.regions import is_state_or_country, may_name_a_town_or_person, zip_area
from leakgauge.text.search import Occurrence

_AFTER_A_COMMA = re.compile(r", ([^,\d]++)(?=$|,|\d{5}(?:-\d{4})?(?:$|,))")
_CLOSING_ZIP = re.compile(r"(?<![\w-])\d{5}(?:-\d{4})?(?=$|,)")
_CONTEXT = 40


def in_scope(scope: Scope, label: str, text: str, start: int = 0, end: int | None = None) -> bool:
    """Whether the value at this place of `text`, under this canonical label, has to be hidden."""
    if not scope.policy.reads_values:
        return scope.admits(label)
    end = len(text) if end is None else end
    if scope.policy.spares_public:
        return scope.admits(label) and not _is_public(scope, label, text, start, end)
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    return scope.admits(label) and not _safe_harbor_keeps(scope, label, text[start:end], before, after)


def in_scope_anywhere(scope: Scope, label: str, value: str, text: str) -> bool:
    """For a value that comes without its place, as a judge's does."""
    if not (scope.policy.reads_values and scope.admits(label)):
        return scope.admits(label)
    places = [found.span() for found in re.finditer(rf"(?i)(?<!\w){re.escape(value)}(?!\w)", text)]
    return any(in_scope(scope, label, text, *place) for place in places) if places else in_scope(scope, label, value)


def permitted_parts(scope: Scope, label: str, text: str, start: int, end: int) -> Iterator[Occurrence]:
    """What may stay of a value that has to be hidden. Under Safe Harbor: a year, a state, a ZIP code's area."""
    if not scope.policy.safe_harbor:
        return
    value = text[start:end]
    # A bare year that has to be hidden is a time or a code.
    year = read_year(value) if root(label) == "date" and not read_bare_years(value) else None
    if year and year > last_year_of_top_age():
        yield from (found.span() for found in re.compile(str(year)).finditer(text, start, end))
    if label in ("location", "street_address", "city"):
        for part in _AFTER_A_COMMA.finditer(text, start, end):
            if not in_scope(scope, "location", text, part.start(1), part.start(1) + len(part[1].rstrip())):
                yield part.span(1)
    if label in ("location", "street_address", "postcode"):
        code = _CLOSING_ZIP.search(text, start, end)
        if code and zip_area(code[0], text) == code[0][:3]:
            yield code.start(), code.start() + 3


def scope_fingerprint(scope: Scope) -> object:
    """For cache keys. Which years may stay changes with the calendar."""
    return [scope.labels, scope.policy.name, scope.policy.safe_harbor and last_year_of_top_age(), scope.public_people]


def _is_public(scope: Scope, label: str, text: str, start: int, end: int) -> bool:
    if label == "url":
        return is_public_url(text[start:end])
    if label == "location":  # with a number, it may be an address
        return scope.labels is None and not any(map(str.isdigit, text[start:end]))
    if root(label) == "person":
        return public_names_in(text, scope.public_people).hold(start, end)
    return label == "date_of_birth" and public_names_in(text, scope.public_people).were_born_at(start)


def _safe_harbor_keeps(scope: Scope, label: str, value: str, before: str, after: str) -> bool:
    named = scope.labels or ()
    if label == "age":
        return _is_below_top_age(read_age(value))
    if label in ("date", "date_of_birth"):
        if years := read_bare_years(value):
            return min(years) > last_year_of_top_age() and not may_be_a_time_or_code(before, after)
        return label == "date" and _is_below_top_age(read_duration(value))
    if root(label) == "demographic":
        return label not in named and "demographic" not in named and not may_hold_top_age(value)
    if root(label) == "location" and may_name_a_town_or_person(value, before, after):
        return False
    if label in ("state", "country"):
        return label not in named and is_state_or_country(value, labelled_so=True)
    if label == "location":
        return {"state", "country"}.isdisjoint(named) and is_state_or_country(value, labelled_so=False)
    return False


def _is_below_top_age(years: int | None) -> bool:
    return years is not None and years < TOP_AGE
