"""The result of the linkage attack. It compares people with each other, so no counts can be pooled into it."""

from collections.abc import Iterator

from leakgauge.measure.figures.figure import Figure, Reading, Table, TableRow, Trend, rounded
from leakgauge.model.metrics import Interval, MetricsModel
from leakgauge.text.wording import percent, percent_range, share

HIGH_RATE = 0.1


class Linkage(MetricsModel):
    rate: float | None = None
    """The share of the people whom the attacker picks at the first guess."""
    interval: Interval | None = None
    before: float | None = None
    """The same with nothing hidden."""
    chance: float | None = None
    people: int = 0
    """Those in the sample, among whom the attacker chooses."""
    has_subjects: bool = False
    """Without them a record stands for a person, though it may be about nobody."""
    reason: str | None = None
    """Why the rate is null."""
    failed: bool = False

    @property
    def unit(self) -> str:
        return "people" if self.has_subjects else "records"

    @property
    def beats_chance(self) -> bool:
        return bool(self.interval and self.chance and self.interval[0] > self.chance)


def _warnings(linkage: Linkage) -> Iterator[str]:
    if linkage.failed:
        yield f"The risk of linkage is unknown, and may be high: {linkage.reason}."


def _reservations(linkage: Linkage, _: object) -> Iterator[str]:
    if linkage.rate and linkage.rate >= HIGH_RATE and linkage.beats_chance:
        meaning = "" if linkage.has_subjects else " Where a record is about a person, that picks them out."
        yield (
            f"Of the {linkage.unit} that were tried, {percent(linkage.rate)} can still be linked to their originals."
            f"{meaning} The file private/linkage.jsonl lists them, with the words that give them away."
        )


def _statements(linkage: Linkage, _: object) -> Iterator[tuple[str, str]]:
    if linkage.rate is None or linkage.before is None or not (linkage.interval and linkage.chance):
        return
    yield (
        "Linkage",
        f"An attacker who holds half of the original text of each of {linkage.people:,} {linkage.unit}, and compares "
        f"words, finds the other half for {percent(linkage.rate)} (likely {percent_range(linkage.interval)}). "
        f"With nothing hidden it is {percent(linkage.before)}, and by chance {percent(linkage.chance)}. "
        "A low rate proves nothing about an attacker who knows more or reads better.",
    )
    if not linkage.beats_chance and linkage.before <= linkage.interval[1]:
        yield "Linkage", "This attack does little better on the originals, so it says little about the masking."
    elif linkage.rate > linkage.before:
        yield "Linkage", "The masking does not hinder this attack. It can even help, by removing words that mislead."
    if linkage.has_subjects:
        yield "Linkage", "Only the texts were attacked. A column with a subject's id or pseudonym links all their rows."


def _readings(linkage: Linkage, _: object) -> Iterator[Reading]:
    if linkage.rate is None:
        yield Reading("Linkage", None, suffix=f": {linkage.reason}")
        return
    meaning = f"The share of {linkage.unit} picked out by someone who holds half of their text. Lower is better."
    yield Reading("Linkage", linkage.rate, linkage.interval, meaning, f", from {share(linkage.before)} before")


def _rows(linkage: Linkage) -> list[TableRow]:
    if not linkage.interval:
        return []
    low, high = linkage.interval
    shares = {"rate": linkage.rate, "low": low, "high": high, "before": linkage.before, "chance": linkage.chance}
    return [{"people": linkage.people, **{name: rounded(value) for name, value in shares.items()}}]


LINKAGE = Figure[Linkage](
    pool=lambda _: None,
    warnings=_warnings,
    reservations=_reservations,
    statements=_statements,
    readings=_readings,
    tables=[Table("linkage", "The share that the linkage attack picked out", _rows)],
    trends=[Trend("linkage", "Linkage", lambda linkage: linkage.rate, is_drawn=False)],
)
