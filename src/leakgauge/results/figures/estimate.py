"""The share of identifiers that are really hidden: from gold where records have it, and from the models elsewhere."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd

from leakgauge.core.count_frames import Counts, totals_by_name
from leakgauge.core.metrics.estimate import Basis, Estimate, PartEstimate
from leakgauge.runtime.calibration import PARTS, Calibration, Part, bundled_calibration

_QUANTILE = 1.96
_FEWEST_GOLD_RECORDS, _FEWEST_GOLD_SPANS = 20, 50
_UNSUPPORTED_WIDENS, _UNSUPPORTED_VOIDS = 0.1, 0.5
_FAINT_WIDENS, _FAINT_VOIDS = 1.25, 2.5
_FEWEST_TO_SEEM_UNFAMILIAR = 20
_WIDER = 2.0
_MOST_UNJUDGED = 0.5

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


class _NoEstimateError(Exception):
    """Its text is the reason."""


def estimate_hidden(counts: Counts, unsupported_share: float = 0, calibration: Calibration | None = None) -> Estimate:
    """`unsupported_share` is that of the text in a language that the models were not made for."""
    rows = counts["evidence"]
    labelled, unlabelled = (_sums(rows[rows["labelled"] == flag]) for flag in (1, 0))
    estimator = _Estimator(labelled, unlabelled, unsupported_share, calibration or bundled_calibration())
    known = Estimate(
        basis=estimator.basis,
        known_leaks=round(_gold(labelled, PARTS).leaks),
        left_by_policy=totals_by_name(counts, "left_by_policy"),
    )
    try:
        whole = estimator.tally(PARTS)
        parts = {part: _describe(estimator.tally((part,))) for part in PARTS if not labelled["gold_unknown_kind"]}
    except _NoEstimateError as error:
        return known.model_copy(update={"reason": str(error)})
    if whole.total < 1:
        return known.model_copy(update={"reason": "no identifier was seen in the text, hidden or not"})
    figures = {
        "leaks_interval": _leaks_interval(whole, known.known_leaks, exact=not unlabelled["records"]),
        "hidden_identifiers": round(whole.hidden),
        "reason": estimator.why_wider,
    }
    return known.model_copy(update=dict(_describe(whole)) | parts | figures)


class _Estimator:
    def __init__(self, labelled: Sums, unlabelled: Sums, unsupported_share: float, calibration: Calibration) -> None:
        self._labelled, self._unlabelled = labelled, unlabelled
        self._unsupported_share, self._calibration = unsupported_share, calibration
        enough_gold = labelled["records"] >= _FEWEST_GOLD_RECORDS and _gold(labelled, PARTS).total >= _FEWEST_GOLD_SPANS
        is_all_gold = labelled["records"] and not unlabelled["records"]
        self.basis: Basis = "gold" if is_all_gold or (enough_gold and labelled["weighed"]) else "model"
        self.why_wider: str | None = None

    def tally(self, parts: tuple[Part, ...]) -> Tally:
        labelled, unlabelled = self._labelled, self._unlabelled
        if not labelled["records"] + unlabelled["records"]:
            raise _NoEstimateError("no record was anonymized")
        if labelled["reveals_values"] + unlabelled["reveals_values"]:
            raise _NoEstimateError("the strategy keeps the values in the text, so nothing is hidden")
        gold = _gold(labelled, parts)
        if not unlabelled["records"]:
            return gold
        if unlabelled["rewritten"]:
            raise _NoEstimateError("a rewrite has no masks to weigh, so only gold or a review can measure it")
        if not unlabelled["weighed"] or unlabelled["unjudged"] > _MOST_UNJUDGED * unlabelled["records"]:
            raise _NoEstimateError("too few records were judged")
        rest = self._corrected_by_gold(parts) if self.basis == "gold" else self._by_model(parts)
        return gold + self._with_unread_records(rest)

    def _by_model(self, parts: tuple[Part, ...]) -> Tally:
        margin = self._calibration.margins[parts[0] if len(parts) == 1 else "all"] * self._unfamiliarity()
        model = model_tally(self._unlabelled, parts, self._calibration)
        flags = self._unlabelled["other_flags"] * model.total / (self._seen() or 1)
        # Nothing says how often another judge is right: the figure takes half of its flags, the ends all and none.
        low = with_interval(model.hidden, model.leaks + flags, margin).low
        return Tally(model.hidden, model.leaks + flags / 2, low, with_interval(model.hidden, model.leaks, margin).high)

    def _corrected_by_gold(self, parts: tuple[Part, ...]) -> Tally:
        """The gold's share, moved by how much better or worse the models find the other records."""
        gold = _gold(self._labelled, parts)
        there, here = (model_tally(sums, parts, self._calibration) for sums in (self._labelled, self._unlabelled))
        if not (gold.total and there.total and here.total):
            return self._by_model(parts)
        shift = here.share - there.share
        share, total = min(max(gold.share + shift, 0), 1), here.total * gold.total / there.total
        # Mentions of one value leak together, so the records count as the trials where they are fewer.
        trials = min(gold.total / 2, 3 * self._labelled["records"])
        margin = math.hypot(_QUANTILE / (2 * math.sqrt(trials)), shift)
        return with_interval(share * total, (1 - share) * total, margin)

    def _with_unread_records(self, tally: Tally) -> Tally:
        """A sample stands for the rest. Records that the judge failed on may leak everything."""
        sums = self._unlabelled
        factor = sums["characters"] / (sums["weighed_characters"] or 1)
        unjudged = sums["unjudged_characters"] / (sums["characters"] or 1)
        if sums["unjudged"]:
            self.why_wider = self.why_wider or "some records went unjudged, and may leak everything"
        return replace(tally, hidden=tally.hidden * factor, leaks=tally.leaks * factor, low=tally.low * (1 - unjudged))

    def _seen(self) -> float:
        return model_tally(self._unlabelled, PARTS, self._calibration).total

    def _unfamiliarity(self) -> float:
        """The factor by which the method's error is widened."""
        seen = self._seen()
        faint = self._unlabelled["faint"] / max(seen, _FEWEST_TO_SEEM_UNFAMILIAR) / self._calibration.faint_share
        if self._unsupported_share > _UNSUPPORTED_VOIDS:
            raise _NoEstimateError("most of the text is in a language that is not supported")
        if faint > _FAINT_VOIDS:
            raise _NoEstimateError("the text is unlike any that the estimate was calibrated on")
        if self._unsupported_share > _UNSUPPORTED_WIDENS:
            self.why_wider = "some of the text is in a language that is not supported"
        elif faint > _FAINT_WIDENS:
            self.why_wider = "the models are less sure here than on any text that calibrated the estimate"
        else:
            return 1
        return _WIDER


def model_tally(sums: Sums, parts: tuple[Part, ...], calibration: Calibration) -> Tally:
    hidden = leaks = 0.0
    for part in parts:
        seen, doubted, repaired = (sums[f"{kind}_{part}"] for kind in ("hidden", "doubted", "repaired"))
        hidden += seen + repaired
        leaks += calibration.rates[part].leaks(seen, doubted, repaired)
    return Tally(hidden, leaks)


def with_interval(hidden: float, leaks: float, margin: float = 0) -> Tally:
    """On the arcsine scale, a share's sampling error depends on the count alone. The method's error joins it there."""
    if not hidden + leaks:
        return Tally()
    centre, spread = angle(hidden / (hidden + leaks)), math.hypot(margin, sampling_error(hidden + leaks))
    return Tally(
        hidden, leaks, math.sin(max(centre - spread, 0)) ** 2, math.sin(min(centre + spread, math.pi / 2)) ** 2
    )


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
    by_state = {f"{state}_characters": math.fsum(rows["characters"] * rows[state]) for state in ("weighed", "unjudged")}
    return sums | by_state | {"records": len(rows)}


def _describe(tally: Tally) -> PartEstimate:
    if tally.total < 1:
        return PartEstimate()
    interval = [min(tally.low, tally.share), max(tally.high, tally.share)]
    return PartEstimate(hidden=tally.share, interval=interval, leaks=round(tally.leaks))


def _leaks_interval(tally: Tally, known: int, *, exact: bool) -> list[int]:
    if exact:
        return [known, known]
    fewest, most = math.floor(tally.total * (1 - tally.high)), math.ceil(tally.total * (1 - tally.low))
    return [max(min(fewest, round(tally.leaks)), known), max(most, round(tally.leaks))]
