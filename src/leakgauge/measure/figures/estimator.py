"""Tallies the hidden and the leaking identifiers: from gold for its records and labels, else from the models."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import pandas as pd

from leakgauge.measure.calibration import PARTS, Calibration, Margin, Part
from leakgauge.measure.figures.figure import Counts
from leakgauge.measure.figures.intervals import ends
from leakgauge.measure.figures.known_values import FEWEST_MENTIONS, weigh_known_values
from leakgauge.model.policies import POLICIES
from leakgauge.text.wording import listed

Basis = Literal["model", "known_values", "review", "gold"]
"""From the weakest evidence to the strongest."""
_QUANTILE = 1.96
_FEWEST_GOLD_RECORDS, _FEWEST_GOLD_SPANS = 20, 50
UNSUPPORTED_WIDENS, UNSUPPORTED_VOIDS = 0.1, 0.5
_FAINT_WIDENS, _FAINT_VOIDS = 1.25, 2.5
_FEWEST_TO_SEEM_UNFAMILIAR = 20
_WIDER = 2.0
_NO_MARGIN = Margin()
_FAINTEST_BEYOND_GOLD = 0.5  # of an identifier; less must not blur a figure that was counted
_REWRITE = "a rewrite has no masks to weigh, so only gold or a review can measure it"
Sums = Mapping[str, float]


@dataclass(frozen=True)
class Tally:
    """Identifiers that are hidden and that leak, with the ends of the hidden share's interval."""

    hidden: float = 0
    leaks: float = 0
    low: float = 0
    high: float = 1

    @property
    def total(self) -> float:
        return self.hidden + self.leaks

    @property
    def share(self) -> float:
        return self.hidden / self.total if self.total else 0

    def __add__(self, other: "Tally") -> "Tally":
        weight = self.total / (self.total + other.total) if other.total else 1
        low, high = (weight * a + (1 - weight) * b for a, b in ((self.low, other.low), (self.high, other.high)))
        return Tally(self.hidden + other.hidden, self.leaks + other.leaks, low, high)


class NoEstimateError(Exception):
    """Its text is the reason."""


class _WithoutGold(NamedTuple):
    """What no gold speaks for: the unlabelled records, or the labels that the gold lacks in the others."""

    sums: Sums
    known: pd.DataFrame
    """Its counts of known values."""


class Estimator:
    def __init__(self, counts: Counts, unsupported_share: float, calibration: Calibration) -> None:
        rows, known = counts["evidence"], counts["known"].query("in_gold == 0")
        self._gold_rows, others = (rows[rows["labelled"] == flag] for flag in (1, 0))
        self._labelled = _sums(self._gold_rows)
        self._unlabelled, self._beyond = (
            _WithoutGold(_sums(one), known[known["key"].isin(one["key"])]) for one in (others, counts["beyond_gold"])
        )
        self._unsupported_share, self._calibration = unsupported_share, calibration
        known, gold = known[known["key"].isin(rows["key"])], _gold(self._labelled, PARTS)
        # Gold that marks a lesser part of what the judge sees in its own records is no measure of the whole.
        self._gold_leads = gold.total >= max(self._by_models(self._beyond.sums, PARTS, _NO_MARGIN).total, 1)
        is_enough = self._labelled["weighed"] >= _FEWEST_GOLD_RECORDS and gold.total >= _FEWEST_GOLD_SPANS
        without_gold: Basis = "known_values" if known["mentions"].sum() >= FEWEST_MENTIONS else "model"
        self.basis: Basis = "gold" if self._gold_leads and (others.empty or is_enough) else without_gold
        self.gold, self.is_all_labelled = gold, others.empty
        self.known_leaks = round(gold.leaks) + int(known["leaked"].sum())
        self.knows_kinds = not self._labelled["gold_unknown_kind"]
        self.why_wider: str | None = None

    def tally(self, parts: tuple[Part, ...]) -> Tally:
        labelled, unlabelled = self._labelled, self._unlabelled.sums
        if not labelled["records"] + unlabelled["records"]:
            raise NoEstimateError("no record was anonymized")
        if labelled["reveals_values"] + unlabelled["reveals_values"]:
            raise NoEstimateError("`annotate` keeps the values that it marks in the text")
        beyond = self._beyond_gold(parts)
        of_labelled = self._with_unweighed_records(self._join(_gold(labelled, parts), beyond, parts), self._beyond.sums)
        if not unlabelled["records"]:
            return of_labelled
        if unlabelled["rewritten"] > unlabelled["weighed"]:
            raise NoEstimateError(_REWRITE)
        if not unlabelled["weighed"] or unlabelled["unweighed"] > unlabelled["weighed"]:
            raise NoEstimateError("too few records were judged")
        return of_labelled + self._with_unweighed_records(self._of_unlabelled(parts, beyond), unlabelled)

    def _beyond_gold(self, parts: tuple[Part, ...]) -> Tally:
        widening = 1.0
        if self._labelled["records"] and not self._gold_leads:
            if self._labelled["rewritten"] > self._labelled["weighed"] and not self.gold.total:
                raise NoEstimateError(_REWRITE)
            widening = self._unfamiliarity(self._labelled)
        margin = self._margin(parts).widened(widening)
        tally = self._with_known_values(self._by_models(self._beyond.sums, parts, margin), self._beyond, parts, margin)
        return tally if tally.total >= _FAINTEST_BEYOND_GOLD else Tally()

    def _of_unlabelled(self, parts: tuple[Part, ...], beyond: Tally) -> Tally:
        margin, widening = self._margin(parts), self._unfamiliarity(self._unlabelled.sums)
        here = self._by_models(self._unlabelled.sums, parts, margin.widened(widening))
        if self.basis != "gold":
            here = self._with_known_values(here, self._unlabelled, parts, margin.widened(widening))
        gold, there = _gold(self._labelled, parts), self._by_models(self._labelled, parts, margin)
        if not (gold.total and here.total):
            return here
        if self.basis == "gold" and there.total:
            return _corrected_by_gold(self._join(self._gold_as_sample(parts), beyond, parts), there, here, widening)
        if gold.high < there.low or (self._labelled["weighed"] and not there.total):
            self.why_wider = "the labelled records leak more than the models saw in them"
            return replace(here, low=min(here.low, gold.low))
        return here

    def _join(self, gold: Tally, beyond: Tally, parts: tuple[Part, ...]) -> Tally:
        """The models err in how many identifiers lie beyond the gold, too, which moves the share of the whole."""
        both = gold + beyond
        if not beyond.total:
            return both
        margin = self._margin(parts).widened(math.sqrt(beyond.total / both.total))
        whole = with_interval(both.hidden, both.leaks, margin)
        return replace(both, low=min(both.low, whole.low), high=max(both.high, whole.high))

    def _margin(self, parts: tuple[Part, ...]) -> Margin:
        return self._calibration.margins[parts[0] if len(parts) == 1 else "all"]

    def _gold_as_sample(self, parts: tuple[Part, ...]) -> Tally:
        """To stand for other records, its interval has to allow for values that leak together."""
        hidden, leaks = (
            self._gold_rows[[f"gold_{kind}_{part}" for part in parts]].sum(axis=1) for kind in ("hidden", "leaked")
        )
        return Tally(int(hidden.sum()), int(leaks.sum()), *ends(hidden, hidden + leaks))

    def _by_models(self, sums: Sums, parts: tuple[Part, ...], margin: Margin) -> Tally:
        """Nothing says how often another judge is right: the figure takes half of its flags, the ends all and none."""
        model, flags = model_tally(sums, parts, self._calibration), sum(sums[f"flagged_{part}"] for part in parts)
        low = with_interval(model.hidden, model.leaks + flags, margin).low
        high = with_interval(model.hidden, model.leaks, margin).high
        factor = sums["characters"] / (sums["weighed_characters"] or 1)  # a sample stands for the rest
        return Tally(model.hidden * factor, (model.leaks + flags / 2) * factor, low, high)

    def _with_known_values(self, tally: Tally, rest: _WithoutGold, parts: tuple[Part, ...], margin: Margin) -> Tally:
        """They can only add leaks: that they were found says nothing of the kinds of value that no column holds."""
        known = weigh_known_values(rest.known)
        unseen = sum(max(sum(known[part]) - self._by_models(rest.sums, (part,), margin).leaks, 0) for part in parts)
        if not unseen:
            return tally
        lowered = with_interval(tally.hidden, tally.leaks + unseen, margin)
        return replace(lowered, low=min(lowered.low, tally.low))

    def _with_unweighed_records(self, tally: Tally, sums: Sums) -> Tally:
        if not (sums["unweighed"] or (sums["records"] and not sums["weighed"])):
            return tally
        self.why_wider = self.why_wider or "some records went unjudged or could not be aligned, and may leak everything"
        due = sums["weighed_characters"] + sums["unweighed_characters"]
        return replace(tally, low=tally.low * sums["weighed_characters"] / (due or 1))

    def _unfamiliarity(self, sums: Sums) -> float:
        """The factor by which the method's error is widened."""
        seen = max(model_tally(sums, PARTS, self._calibration).total, _FEWEST_TO_SEEM_UNFAMILIAR)
        faint = sums["faint"] / seen / self._calibration.faint_share
        if self._unsupported_share > UNSUPPORTED_VOIDS:
            raise NoEstimateError("most of the text is in a language that is not supported")
        if faint > _FAINT_VOIDS:
            raise NoEstimateError("the text is unlike any that the estimate was calibrated on")
        if self._unsupported_share > UNSUPPORTED_WIDENS:
            self.why_wider = "some of the text is in a language that is not supported"
        elif faint > _FAINT_WIDENS:
            self.why_wider = "the models are less sure here than on any text that calibrated the estimate"
        elif sums["other_scope"]:
            policies = listed(f"`{name}`" for name, policy in POLICIES.items() if policy.calibrated)
            self.why_wider = f"the estimate was calibrated on the whole of the policies {policies} only"
        else:
            return 1
        return _WIDER


def _corrected_by_gold(gold: Tally, there: Tally, here: Tally, widening: float) -> Tally:
    """The labelled records' share, moved by how much better or worse the models find the unlabelled ones."""
    shift = here.share - there.share
    share, total = min(max(gold.share + shift, 0), 1), here.total * gold.total / there.total
    below, above = (widening * math.hypot(end - gold.share, shift) for end in (gold.low, gold.high))
    return Tally(share * total, (1 - share) * total, max(share - below, 0), min(share + above, 1))


def model_tally(sums: Sums, parts: tuple[Part, ...], calibration: Calibration) -> Tally:
    """A repair hides only what was flagged, never the further leaks that the flags stand for."""
    hidden = leaks = 0.0
    for part in parts:
        seen, doubted, repaired = (sums[f"{kind}_{part}"] for kind in ("hidden", "doubted", "repaired"))
        rate = calibration.rates[part]
        mended = repaired * min(rate.scale, 1)
        hidden += seen + mended
        leaks += rate.scale * doubted + rate.unseen * (seen + doubted) - mended
    return Tally(hidden, leaks)


def with_interval(hidden: float, leaks: float, margin: Margin = _NO_MARGIN) -> Tally:
    """On the arcsine scale, a share's sampling error depends on the count alone. The method's error joins it there."""
    if not hidden + leaks:
        return Tally()
    centre = angle(hidden / (hidden + leaks))
    below, above = (math.hypot(side, sampling_error(hidden + leaks)) for side in margin)
    return Tally(hidden, leaks, math.sin(max(centre - below, 0)) ** 2, math.sin(min(centre + above, math.pi / 2)) ** 2)


def angle(share: float) -> float:
    return math.asin(math.sqrt(share))


def sampling_error(count: float) -> float:
    return _QUANTILE / (2 * math.sqrt(count))


def _gold(sums: Sums, parts: tuple[Part, ...]) -> Tally:
    hidden, leaks = (sum(sums[f"gold_{kind}_{part}"] for part in parts) for kind in ("hidden", "leaked"))
    tally = with_interval(hidden, leaks)
    # Where every span is hidden, the arcsine scale is too sure: the exact binomial bound is lower.
    return replace(tally, low=min(tally.low, 0.025 ** (1 / tally.total))) if tally.total else tally


def _sums(rows: pd.DataFrame) -> dict[str, float]:
    """`fsum` is exact, so the order of the records does not show in the last digit."""
    sums = {str(name): math.fsum(column) for name, column in rows.items()}
    by_state = {
        f"{state}_characters": math.fsum(rows["characters"] * rows[state]) for state in ("weighed", "unweighed")
    }
    return sums | by_state | {"records": len(rows)}
