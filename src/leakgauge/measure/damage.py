"""The damage step: how much of each mask was needed. Gold says so where there is some, and else it is estimated.

The detector and the judge share habits, so their agreement alone would flatter our own output. The estimate therefore
asks two questions, and also reads what neither model does. Is this record about people at all, or is it code or
arithmetic? If it is, does this mask hide one of their details? benchmarks/calibrate_damage.py fits both.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from leakgauge.detect.allow import AllowList
from leakgauge.detect.custom import CustomRules
from leakgauge.detect.reviewed import Corrections
from leakgauge.measure.calibration import logistic, logit
from leakgauge.model.document import Document
from leakgauge.model.labels import is_direct, root
from leakgauge.model.outcomes import Damage, Outcome
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps

CALIBRATION_FILE = Path(__file__).with_name("damage.json")
_WORD = re.compile(r"[^\W_]+")
_SYNTAX = re.compile(r"[=(){}\[\]<>;_*+|\\`]")
_ARITHMETIC = re.compile(r"\d\s?[*+=×x/]\s?\$?\d|= ?\$?\d")
_LIKELY, _SURE = 0.5, 0.8
_TECHNICAL_SYNTAX = 0.015
_KINDS = ("person", "organization", "location", "date")


class RecordSignals(NamedTuple):
    """Whether a record is about people."""

    syntax: float
    """The share of its characters that are the signs of code."""
    sums: int
    kinds: int
    """Of the identifiers that the judge sees in it."""
    density: float
    """The judge's mean score over its characters."""

    @property
    def is_technical(self) -> bool:
        """Code, logs and sums. Whether these are about people is much harder to tell."""
        return self.syntax > _TECHNICAL_SYNTAX


class MaskSignals(NamedTuple):
    record: RecordSignals
    label: str
    value: str
    judge: float
    detector: float | None
    """Each model's mean score over the mask. None where the bundled detector did not read the text."""
    left_elsewhere: float
    """The share of its words that stand unmasked elsewhere in the record."""

    @property
    def speaks_for_itself(self) -> bool:
        """A full name or an account's number is personal in code and in a sum too. A word problem has first names."""
        is_first_name = root(self.label) == "person" and " " not in self.value
        is_telling = is_direct(self.label) and self.label != "url" and not is_first_name
        return is_telling and self.judge >= _SURE

    def of_people(self) -> list[float]:
        syntax, sums, kinds, density = self.record
        of_record = [min(30 * syntax, 1.5), min(sums, 3) / 3, min(kinds, 5) / 2, math.log(density + 0.01)]
        return [1, *of_record, is_direct(self.label), self.label == "amount", any(map(str.isdigit, self.value))]

    def of_need(self) -> list[float]:
        letters, value = count_letters(self.value), self.value
        scores = [logit(self.judge), self.detector is None, 0 if self.detector is None else logit(self.detector)]
        form = [value.islower(), letters <= 3, math.log(letters), any(map(str.isdigit, value))]
        kinds = [root(self.label) == kind for kind in _KINDS]
        return [1, *scores, self.left_elsewhere, *form, *kinds, math.log(self.record.density + 0.01)]


class DamageCalibration(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    of_people: list[float]
    of_need: list[float]
    """Logistic regressions over the features of those names."""
    margin: float
    technical_margin: float
    """The method's own error on each side of a run's estimate, for prose and for technical text."""

    def probability(self, mask: MaskSignals) -> float:
        is_of_people = 1 if mask.speaks_for_itself else logistic(self.of_people, mask.of_people())
        return is_of_people * logistic(self.of_need, mask.of_need())


@cache
def damage_calibration() -> DamageCalibration:
    return DamageCalibration.model_validate_json(CALIBRATION_FILE.read_bytes())


def can_be_weighed(outcome: Outcome) -> bool:
    has_masks = outcome.anonymized is not None and not outcome.rewritten
    return has_masks and (outcome.document.gold is not None or outcome.suspicions is not None)


class Wishes(NamedTuple):
    """What the user has said should go or stay. It outranks the estimate."""

    rules: CustomRules
    allow: AllowList
    corrections: Corrections

    def to_hide(self, document: Document) -> list[Span]:
        body = document.body
        return [*map(body.to_source, self.rules.asked_for(body.text)), *self.corrections.leaks_in(document.text)]

    def unopposed(self, document: Document, masks: Sequence[Span]) -> Sequence[Span]:
        """Without what is allowed or marked harmless, which an audited tool masks all the same."""
        matches = self.allow.matches(document)
        listed = {mask for mask, value in document.body.values_at(masks) if self.allow.lists(value)}
        left = [mask for mask in masks if not (mask in listed or matches.holds(mask))]
        return self.corrections.correct(document.text, left)


def weigh_masks(outcome: Outcome, wishes: Wishes | None = None) -> Damage:
    """What the row itself shows to be personal is needed."""
    document, masks = outcome.document, masks_of(outcome)
    if document.gold is not None:
        gold = SpanIndex(Span(one.start, one.end, one.label) for one in document.gold)
        return Damage(tuple(_scored(one, share_inside(document.text, one, gold)) for one in masks), by_gold=True)
    asked_for = wishes.to_hide(document) if wishes else ()
    needed = SpanIndex([*asked_for, *document.marked, *(one.span for one in document.known if one.certain)])
    unopposed = SpanIndex(wishes.unopposed(document, masks) if wishes else masks)
    calibration, signals = damage_calibration(), list(read_signals(outcome, masks))
    weighed = []
    for mask, one in zip(masks, signals, strict=True):
        least, most = (share_inside(document.text, mask, places) for places in (needed, unopposed))
        weighed.append(_scored(mask, max(least, min(calibration.probability(one), most))))
    return Damage(tuple(weighed), is_technical=any(one.record.is_technical for one in signals))


def masks_of(outcome: Outcome) -> list[Span]:
    text, masks = outcome.document.text, resolve_overlaps([*outcome.entities, *outcome.repaired_spans])
    return [mask for mask in masks if _WORD.search(text, mask.start, mask.end)]


def read_signals(outcome: Outcome, masks: Sequence[Span]) -> Iterator[MaskSignals]:
    if not masks:
        return
    text, suspicions = outcome.document.text, outcome.suspicions or ()
    judge = SpanIndex(one.span for one in suspicions if one.source == "judge")
    record, detector = _record_signals(outcome), _detector_scores(outcome)
    edges = zip([0, *(one.end for one in masks)], [*(one.start for one in masks), len(text)], strict=True)
    unmasked = {word.lower() for start, end in edges for word in _WORD.findall(text, start, end)}
    for mask in masks:
        words = _WORD.findall(text, mask.start, mask.end)
        yield MaskSignals(
            record,
            mask.label,
            text[mask.start : mask.end],
            _mean_score(mask, judge),
            None if detector is None else _mean_score(mask, detector),
            sum(word.lower() in unmasked for word in words) / len(words),
        )


def count_letters(text: str) -> int:
    """Digits count too."""
    return sum(map(len, _WORD.findall(text)))


def _record_signals(outcome: Outcome) -> RecordSignals:
    """A structured text is judged by its values, since its own syntax is no sign of code."""
    body = outcome.document.body
    text = "\n".join(one.value for one in body.fields if one.kind != "key") if body.is_structured else body.text
    seen = [one for one in outcome.suspicions or () if one.source != "detector"]
    kinds = {root(one.span.label) for one in seen if one.source == "judge" and one.span.score > _LIKELY}
    weight = sum(one.score * (one.end - one.start) for one in resolve_overlaps(one.span for one in seen))
    size = len(text) or 1
    return RecordSignals(
        len(_SYNTAX.findall(text)) / size, len(_ARITHMETIC.findall(text)), len(kinds), min(weight / size, 1)
    )


def _detector_scores(outcome: Outcome) -> SpanIndex | None:
    """In an audit the bundled detector reads as a part of the judge."""
    if outcome.near_misses is not None:
        return SpanIndex([*outcome.entities, *outcome.near_misses])
    if outcome.judgement and outcome.judgement.second_opinion:
        return SpanIndex(one.span for one in outcome.suspicions or () if one.source == "detector")
    return None


def _mean_score(mask: Span, scored: SpanIndex) -> float:
    weights = (one.score * (min(one.end, mask.end) - max(one.start, mask.start)) for one in scored.touching(mask))
    return sum(weights) / (mask.end - mask.start)


def share_inside(text: str, mask: Span, places: SpanIndex) -> float:
    inside = (text[max(one.start, mask.start) : min(one.end, mask.end)] for one in places.touching(mask))
    return sum(map(count_letters, inside)) / count_letters(text[mask.start : mask.end])


def _scored(mask: Span, needed: float) -> Span:
    return Span(mask.start, mask.end, mask.label, needed)
