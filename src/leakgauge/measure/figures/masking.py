"""How much of the file that will be shared is masked, after any repair, and how much of that was needed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd
from pydantic import Field

from leakgauge.measure.damage import DamageCalibration, count_letters, damage_calibration
from leakgauge.measure.figures.estimator import UNSUPPORTED_VOIDS, UNSUPPORTED_WIDENS
from leakgauge.measure.figures.figure import (
    LABEL,
    CountedRecord,
    Counts,
    Figure,
    Frame,
    Reading,
    Run,
    Table,
    TableRow,
    Trend,
    Watched,
    by_label,
    rounded,
    sums,
    totals_by_name,
    typed,
)
from leakgauge.measure.figures.intervals import ends
from leakgauge.measure.figures.languages import summarize_languages
from leakgauge.model.metrics import Interval, MetricsModel
from leakgauge.model.outcomes import ratio
from leakgauge.model.policies import POLICIES
from leakgauge.model.spans import Span, resolve_overlaps
from leakgauge.storage.run_folder import ALLOW_LIST, PRIVATE
from leakgauge.text.wording import listed, percent, percent_range

_WORD = re.compile(r"[^\W_]+")
_CAPTION = "Damage"
_SOURCES = {"model": "About", "review": "By a person's reading of a sample,", "gold": "By the labels in the input,"}
_WORTH_ADVICE = 0.85
_FEWEST_MASKS_TO_WARN = 20
_MOST_OF_THE_REST = 0.5
# Where nearly all the text is personal, the judge's misses alone would look like too much masking.
_SMALLEST_EXCESS = 0.2


class LabelMasking(MetricsModel):
    masks: int
    precision: float
    share_of_damage: float | None
    """Of all needlessly masked letters and digits."""


class Masking(MetricsModel):
    """Shares of the letters and digits. A failed or rewritten record has no masks, and is left out."""

    share: float | None = None
    sensitive_share: float | None = None
    """In the values that the judge listed, masked or not."""
    precision: float | None = None
    """Of the masked ones, those that needed masking."""
    interval: Interval | None = None
    basis: Literal["model", "review", "gold"] | None = None
    """What speaks for most of the masked text."""
    reason: str | None = "this run did not measure it"
    """Why `precision` is null."""
    masks: int = 0
    """Those that were weighed."""
    by_label: dict[str, LabelMasking] = Field(default_factory=dict)
    """The most damaging first."""

    @property
    def by_gold(self) -> bool:
        return self.basis == "gold"

    @property
    def is_mostly_needless(self) -> bool:
        """A few masks say too little. The interval cannot decide, since on code and sums it is always wide."""
        return self.precision is not None and self.precision < 0.5 and self.masks >= _FEWEST_MASKS_TO_WARN

    @property
    def most_damaging(self) -> list[str]:
        """As few labels as make up most of the needless masking."""
        labels, covered = [], 0.0
        for label, one in self.by_label.items():
            if covered <= 0.5 and one.share_of_damage:
                labels.append(label)
                covered += one.share_of_damage
        return labels

    @property
    def is_excessive(self) -> bool:
        """Whether most of the text in which the judge saw nothing personal is masked too, and no gold justifies it."""
        if self.share is None or self.sensitive_share is None or (self.by_gold and (self.precision or 0) > 0.5):
            return False
        return self.share - self.sensitive_share > max(_MOST_OF_THE_REST * (1 - self.sensitive_share), _SMALLEST_EXCESS)


def _count_letters(record: CountedRecord) -> None:
    """Letters and digits: in all and masked, then in a judged record and in the words of the judge's values."""
    outcome, text = record.outcome, record.outcome.document.text
    if outcome.anonymized_text is None or outcome.rewritten:
        return
    words, masks = _WORD.findall(text), resolve_overlaps([*outcome.entities, *outcome.repaired_spans])
    masked = (word for mask in masks for word in _WORD.findall(text, mask.start, mask.end))
    letters = {"all": sum(map(len, words)), "masked": sum(map(len, masked))}
    if outcome.coverage:
        values = (finding.value for finding in outcome.coverage.findings if finding.verdict != "invented")
        listed = {word for value in values for word in _WORD.findall(value)}
        letters |= {"judged": letters["all"], "sensitive": sum(len(word) for word in words if word in listed)}
    record.totals.update({("letters", name, ""): count for name, count in letters.items()})


def _count(record: CountedRecord) -> None:
    _count_letters(record)
    if damage := record.outcome.damage:
        masks = (replace(mask, label=record.known_label(mask.label)) for mask in damage.masks)
        rows = count_masks(record.outcome.document.text, masks)
        flags = {"by_gold": damage.by_gold, "technical": damage.is_technical}
        record.add_by_label("masks", {label: row | flags for label, row in rows.items()})


def count_masks(text: str, masks: Iterable[Span]) -> dict[str, dict[str, int]]:
    """By label."""
    rows: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for mask in masks:
        row, letters = rows[mask.label], count_letters(text[mask.start : mask.end])
        row["masks"] += 1
        row["letters"] += letters
        row["needed"] += letters * mask.score
    return {label: {name: round(count) for name, count in row.items()} for label, row in rows.items()}


def summarize_masking(counts: Counts) -> Masking:
    letters = totals_by_name(counts, "letters")
    extent = Masking(
        share=ratio(letters.get("masked", 0), letters.get("all", 0)),
        sensitive_share=ratio(letters.get("sensitive", 0), letters.get("judged", 0)),
    )
    unsupported = summarize_languages(counts).unsupported_share or 0
    return with_precision(extent, counts["masks"], unsupported, damage_calibration())


def with_precision(
    masking: Masking, masks: pd.DataFrame, unsupported_share: float, calibration: DamageCalibration
) -> Masking:
    """`masks` has the counts of each record and label."""
    counted, estimated = (masks[masks["by_gold"] == flag] for flag in (1, 0))
    total = sums(masks)
    if reason := _why_undefined(masking, total["letters"], unsupported_share if len(estimated) else 0):
        return masking.model_copy(update={"reason": reason})
    by_gold = int(counted["letters"].sum()) / total["letters"]
    technical = ratio(int(estimated["letters"] @ estimated["technical"]), int(estimated["letters"].sum())) or 0
    margin = technical * calibration.technical_margin + (1 - technical) * calibration.margin
    by_model = _ends_by_model(estimated, 2 * margin if unsupported_share > UNSUPPORTED_WIDENS else margin)
    labels = sorted(
        ((label, sums(rows)) for label, rows in by_label(masks).items()),
        key=lambda pair: pair[1]["needed"] - pair[1]["letters"],
    )
    return Masking(
        share=masking.share,
        sensitive_share=masking.sensitive_share,
        precision=total["needed"] / total["letters"],
        interval=[by_gold * a + (1 - by_gold) * b for a, b in zip(_ends_by_gold(counted), by_model, strict=True)],
        basis="gold" if by_gold > 0.5 else "model",
        reason=None,
        masks=total["masks"],
        by_label={
            label: LabelMasking(
                masks=one["masks"],
                precision=one["needed"] / one["letters"],
                share_of_damage=ratio(one["letters"] - one["needed"], total["letters"] - total["needed"]),
            )
            for label, one in labels
        },
    )


def _why_undefined(masking: Masking, letters: int, unsupported_share: float) -> str | None:
    if masking.share is None:
        return "no record has masks to weigh, as each is empty, failed or was rewritten"
    if not masking.share:
        return "nothing was masked"
    if not letters:
        return "no record with a mask was judged"
    return "most of the text is in a language that is not supported" if unsupported_share > UNSUPPORTED_VOIDS else None


def _ends_by_gold(masks: pd.DataFrame) -> tuple[float, float]:
    by_record = masks.groupby("key")[["needed", "letters"]].sum()
    return ends(by_record["needed"], by_record["letters"]) if len(by_record) else (0, 1)


def _ends_by_model(masks: pd.DataFrame, margin: float) -> tuple[float, float]:
    """The method's own error, joined with that of having few masks."""
    total = sums(masks)
    share, count = ratio(total["needed"], total["letters"]) or 0, total["masks"]
    towards_half = (share * count + 2) / (count + 4)
    reach = math.hypot(margin, 1.96 * math.sqrt(towards_half * (1 - towards_half) / (count or 1)))
    return max(share - reach, 0), min(share + reach, 1)


def _warnings(masking: Masking) -> Iterator[str]:
    if masking.is_mostly_needless and masking.interval:
        needless = percent(1 - (masking.precision or 0))
        likely = percent_range([1 - end for end in reversed(masking.interval)])
        yield (
            f"About {needless} of what was masked needed no masking (likely {likely}), "
            "so the output may not be worth using."
        )


def _reservations(masking: Masking, _: object) -> Iterator[str]:
    if masking.is_excessive and not masking.is_mostly_needless:
        yield f"{percent(masking.share or 0)} of the text is masked, most of its harmless words too."


def _statements(masking: Masking, run: Run) -> Iterator[tuple[str, str]]:
    if masking.share is None:
        return
    verb = "marked" if run.strategy == "annotate" else "masked"
    yield _CAPTION, f"{percent(masking.share)} of the text was {verb}."
    if masking.precision is None or masking.interval is None:
        if masking.share:
            yield _CAPTION, f"How much of that was needed is unknown: {masking.reason}."
        return
    source = _SOURCES[masking.basis or "model"]
    yield (
        _CAPTION,
        f"{source} {percent(masking.precision)} of that was needed (likely {percent_range(masking.interval)}).",
    )
    if masking.precision < _WORTH_ADVICE and (worst := masking.most_damaging):
        yield _CAPTION, f"Most of the damage is done by the masks for {_named(worst)}. {_advice(worst, run)}"


def _advice(labels: Sequence[str], run: Run) -> str:
    listing = f"The file {PRIVATE}/{ALLOW_LIST} lists the values that are most often needless"
    if run.is_audit:
        return f"{listing}, for that tool's allow list."
    milder = (
        f"The policy `{name}` would leave {_named(left)}. "
        for name, policy in POLICIES.items()
        if policy.keeps > POLICIES[run.policy].keeps and not policy.safe_harbor
        if (left := [label for label in labels if label in policy.keeps])
    )
    return f"{next(milder, '')}{listing}, as an `allow` setting to paste."


def _named(labels: Sequence[str]) -> str:
    return listed(label.replace("_", " ") for label in labels)


def _readings(masking: Masking, _: object) -> Iterator[Reading]:
    meaning = "Of all letters and digits. The less, the more of the text stays useful."
    yield Reading("Text masked", masking.share, meaning=meaning)
    meaning = "Of the masked letters and digits, those that hide something personal."
    suffix = ", estimated" if masking.basis == "model" else ""
    yield Reading("Masking that was needed", masking.precision, masking.interval, meaning, suffix)


def _label_rows(masking: Masking) -> list[TableRow]:
    return [
        {
            "label": label,
            "masks": one.masks,
            "needed": rounded(one.precision),
            "share of the damage": rounded(one.share_of_damage),
        }
        for label, one in masking.by_label.items()
    ]


MASKING = Figure[Masking](
    frames={"masks": Frame(LABEL | typed("int32", "masks letters needed by_gold technical"), [("needed", "letters")])},
    count=_count,
    pool=summarize_masking,
    warnings=_warnings,
    reservations=_reservations,
    statements=_statements,
    readings=_readings,
    tables=[Table("masking", "How much of the masking was needed, by label", _label_rows)],
    trends=[Trend("precision", "Masking needed", lambda masking: masking.precision)],
    watched=[
        Watched(
            name="masking_precision",
            title="share of the masking that was needed",
            frame="masks",
            frame_by_label=None,
            part="needed",
            whole=("letters",),
            shares=lambda masking: {None: (masking.precision, masking.masks)},
            needs_judge=True,
        )
    ],
)
