"""A coarser value in place of a date, an age or a postcode."""

import re

from leakgauge.anonymize.mentions import Mention
from leakgauge.text.ages import TOP_AGE, read_age
from leakgauge.text.dates import last_year_of_top_age, read_bare_years, read_year
from leakgauge.text.regions import zip_area

_POSTCODE_AREA = re.compile(
    r"([0-9]{3})(?:[0-9]{2,3}|[0-9]{2}-[0-9]{3,4})"
    r"|([0-9]{2})[0-9]{2}(?: ?[A-Z]{2}|-[0-9]{3})?"
    r"|([A-Z]{1,2}[0-9][A-Z0-9]?) ?[0-9][A-Z][A-Z0-9]"  # United Kingdom, Canada
)


def generalize(mention: Mention, text: str, *, safe_harbor: bool) -> str | None:
    """None for any other label, and for a value that cannot be read with certainty or would stay as it is."""
    value, coarser = mention.referent.strip(), None
    if mention.label in ("date", "date_of_birth"):
        coarser = _year(value, may_imply_age=safe_harbor or mention.label == "date_of_birth")
    elif mention.label in ("age", "demographic"):
        coarser = _age_band(value)
    elif mention.label == "postcode":
        # A cell is replaced alike whichever of its row's texts stands beside it.
        area = zip_area(value, text if mention.known is None else "") if safe_harbor else _area(value)
        coarser = area and f"{area}**"
    return None if coarser == value else coarser


def _year(date: str, *, may_imply_age: bool) -> str | None:
    year = read_year(date)
    if year is None or read_bare_years(date):
        return None  # a bare year would stay as it is, and still count as hidden
    return None if may_imply_age and year <= last_year_of_top_age() else str(year)


def _age_band(age: str) -> str | None:
    # A column of numbers with a gap in it holds 47.0.
    if (years := read_age(age.removesuffix(".0"))) is None:
        return None
    decade = years // 10 * 10
    return f"{TOP_AGE}+" if years >= TOP_AGE else f"{decade}-{decade + 9}"


def _area(postcode: str) -> str | None:
    found = _POSTCODE_AREA.fullmatch(postcode.upper())
    return "".join(found.groups("")) if found else None
