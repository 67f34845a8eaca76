"""What a person's review of the run found. A run has none, and `leakgauge review` adds it."""

import math
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from pydantic import Field

from leakgauge.measure.figures.figure import Figure, Run, TableRow
from leakgauge.model.labels import is_direct
from leakgauge.model.metrics import Interval, MetricsModel
from leakgauge.text.wording import counted, listed, percent_range

_PASSAGES_A_MINUTE = 5


class Sample(MetricsModel):
    """The random sample of passages. Its figures are the run's estimate only where that has the basis `review`."""

    passages: int
    """Of the whole run."""
    read: int
    skipped: int
    planned: int | None = None
    """The size that the reading has yet to reach."""
    passages_needed: int | None = None
    """About how large a sample would settle `min_hidden`, while this one does not."""
    hidden: float | None = None
    interval: Interval | None = None
    leaks: int | None = None
    leaks_interval: list[int] | None = None

    @property
    def what_would_settle(self) -> str:
        """Empty where no gate is open, or no sample would settle it."""
        if self.passages_needed is None:
            return ""
        more = self.passages_needed - self.read
        return f"About {counted(more, 'more passage')} ({reading_time(more)}) should settle whether the floor is met."


class FoundLeaks(MetricsModel):
    """The places that the reviewer marked, in either mode."""

    marked: int
    readable: int
    """Those that are not corrected in the file."""
    unflagged: int
    """Those of `readable` that the judge does not point to."""


class AppliedCorrections(MetricsModel):
    masks_added: int
    masks_lifted: int
    identifiers_exposed: int | None
    """The lifted masks that hid one, by the gold or else by the judge. None where the file was not measured again."""
    kept_cells: int
    not_measured_again: list[str]
    """What still describes the file before the corrections, in words."""


class Review(MetricsModel):
    sample: Sample | None = None
    found: dict[str, FoundLeaks] = Field(default_factory=dict)
    """By label."""
    applied: AppliedCorrections | None = None

    @property
    def readable(self) -> int:
        return sum(one.readable for one in self.found.values())

    @property
    def is_recounted(self) -> bool:
        """Whether the run's figures are those of the corrected file."""
        return self.applied is not None and self.applied.identifiers_exposed is not None


def with_found_leaks(judged: list[TableRow], review: Review | None) -> list[TableRow]:
    """The rows of the judge's leaks by label, joined with the reviewer's. Most leaks first."""
    if not (review and review.found):
        return judged
    rows: dict[object, dict[str, Any]] = {row["label"]: row | {"marked": 0} for row in judged}
    for label, found in review.found.items():
        kind = "direct" if is_direct(label) else "indirect"
        row = rows.setdefault(label, {"label": label, "kind": kind, "leaked": 0, "covered": 0, "repaired": 0})
        row |= {"marked": found.marked, "leaked": max(row["leaked"] + found.unflagged, found.readable)}
    return sorted(rows.values(), key=itemgetter("leaked"), reverse=True)


def reading_time(passages: int) -> str:
    return counted(math.ceil(passages / _PASSAGES_A_MINUTE), "minute")


def _statements(review: Review, _: object) -> Iterator[tuple[str, str]]:
    if sample := review.sample:
        read = f"A person read {sample.read:,} of {counted(sample.passages, 'passage')}, drawn at random."
        share = f" By these alone, {percent_range(sample.interval)} is hidden." if sample.interval else ""
        yield "Review", f"{read}{share} {sample.what_would_settle}".rstrip()
    if review.found:
        labels = listed(f"{label.replace('_', ' ')} {one.marked:,}" for label, one in review.found.items())
        marked = sum(one.marked for one in review.found.values())
        yield (
            "Review",
            f"The reviewer marked {counted(marked, 'leak')} ({labels}), with {review.readable:,} left in the output.",
        )
    if applied := review.applied:
        added = counted(applied.masks_added, "mask")
        yield "Review", f"The corrections added {added} and lifted {applied.masks_lifted:,}."
        if review.is_recounted:
            yield "Review", "The figures describe the corrected file."
        if applied.not_measured_again:
            yield "Review", f"Only a run with `--corrections` measures {listed(applied.not_measured_again)} again."


def _reservations(review: Review, run: Run) -> Iterator[str]:
    if review.readable:
        remedy = "" if run.is_audit else " To correct it, give --apply to leakgauge review."
        yield f"The output still has {counted(review.readable, 'leak')} that a person found.{remedy}"
    if applied := review.applied:
        if exposed := applied.identifiers_exposed:
            yield f"The review lifted {counted(exposed, 'mask')} from text that other checks hold to be personal."
        if exposed is None and applied.masks_lifted:
            yield f"The review lifted {counted(applied.masks_lifted, 'mask')}, and no figure counts what that exposed."


REVIEW = Figure[Review](pool=lambda _: None, reservations=_reservations, statements=_statements)
