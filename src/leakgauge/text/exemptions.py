"""What a policy lets stand, value by value. Detection, the judges and scoring all ask here; in doubt, it goes."""

from leakgauge.core.labels import Scope, root
from leakgauge.text.ages import TOP_AGE, may_hold_top_age, read_age, read_duration
from leakgauge.text.regions import is_state_or_country, zip_area
from leakgauge.text.search import Occurrence
from leakgauge.text.years import last_year_of_top_age, read_bare_years, read_year


def in_scope(scope: Scope, label: str, value: str) -> bool:
    """Whether this value, under this canonical label, has to be hidden."""
    return scope.admits(label) and not (scope.policy.safe_harbor and _safe_harbor_keeps(scope, label, value))


def permitted_part(scope: Scope, label: str, text: str, start: int, end: int) -> Occurrence | None:
    """What may stay of a value that has to be hidden: under Safe Harbor, a date's year and a ZIP code's area."""
    if not scope.policy.safe_harbor:
        return None
    value, part = text[start:end], None
    if root(label) == "date" and (year := read_year(value)) and year > last_year_of_top_age():
        part = str(year)
    elif label in ("postcode", "location") and zip_area(value, text) == value[:3]:
        part = value[:3]
    at = text.find(part, start, end) if part else -1
    return (at, at + len(part)) if part and at >= 0 else None


def scope_fingerprint(scope: Scope) -> object:
    """For cache keys. Which years may stay changes with the calendar."""
    return [scope.labels, scope.policy.name, scope.policy.safe_harbor and last_year_of_top_age()]


def _safe_harbor_keeps(scope: Scope, label: str, value: str) -> bool:
    named = scope.labels or ()
    if label == "age":
        return _is_below_top_age(read_age(value))
    if label in ("date", "date_of_birth"):
        if years := read_bare_years(value):
            return min(years) > last_year_of_top_age()
        return label == "date" and _is_below_top_age(read_duration(value))
    if root(label) == "demographic":
        return label not in named and "demographic" not in named and not may_hold_top_age(value)
    if label in ("state", "country"):
        return label not in named and is_state_or_country(value, labelled_so=True)
    if label == "location":
        return {"state", "country"}.isdisjoint(named) and is_state_or_country(value, labelled_so=False)
    return False


def _is_below_top_age(years: int | None) -> bool:
    return years is not None and years < TOP_AGE
