"""A coarser value in place of the value."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from leakgauge.anonymize.strategies.base import Mention, RecordContext, SpanStrategy, checked_template

_POSTCODE_AREA = re.compile(
    r"([0-9]{3})(?:[0-9]{2,3}|[0-9]{2}-[0-9]{3,4})"
    r"|([0-9]{2})[0-9]{2}(?: ?[A-Z]{2}|-[0-9]{3})?"
    r"|([A-Z]{1,2}[0-9][A-Z0-9]?) ?[0-9][A-Z][A-Z0-9]"  # United Kingdom, Canada
)


class Generalize(SpanStrategy):
    """Put its year in place of a date, a band in place of an age, and a prefix in place of a postcode."""

    kind: Literal["generalize"] = "generalize"
    template: Annotated[str, checked_template()] = "[REDACTED_{LABEL}]"
    """For any other value, and for one that cannot be read with certainty. May use {label} and {LABEL}."""
    safe_harbor: bool = False
    """Leave no more than Safe Harbor allows. The policy `hipaa` sets it."""

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        whole_values = (mention._replace(value=mention.referent.strip()) for mention in mentions)
        coarser = ((mention, self._generalize(mention, context)) for mention in whole_values)
        return [new if new and new != mention.value else mention.fill(self.template) for mention, new in coarser]

    def _generalize(self, mention: Mention, context: RecordContext) -> str | None:
        if mention.label in ("date", "date_of_birth"):
            return self._year(mention)
        if mention.label in ("age", "demographic"):
            return _age_band(mention)
        if mention.label == "postcode":
            # A cell is replaced alike whichever of its row's texts stands beside it.
            return self._area(mention.value, context.text if mention.known is None else "")
        return None

    def _year(self, date: Mention) -> str | None:
        from leakgauge.text.dates import last_year_of_top_age, read_bare_years, read_year

        year = read_year(date.value)
        if year is None or read_bare_years(date.value):
            return None  # a bare year would stay as it is, and still count as hidden
        may_imply_age = self.safe_harbor or date.label == "date_of_birth"
        return None if may_imply_age and year <= last_year_of_top_age() else str(year)

    def _area(self, postcode: str, text: str) -> str | None:
        from leakgauge.text.regions import zip_area

        if self.safe_harbor:
            area = zip_area(postcode, text)
        else:
            found = _POSTCODE_AREA.fullmatch(postcode.upper())
            area = found and "".join(found.groups(""))
        return area and f"{area}**"


def _age_band(mention: Mention) -> str | None:
    from leakgauge.text.ages import TOP_AGE, read_age

    # A column of numbers with a gap in it holds 47.0.
    if (years := read_age(mention.value.removesuffix(".0"))) is None:
        return None
    decade = years // 10 * 10
    return f"{TOP_AGE}+" if years >= TOP_AGE else f"{decade}-{decade + 9}"
