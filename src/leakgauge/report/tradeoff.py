"""The chart of leaks against damage. X positions are shares of the width, so the text does not scale with it."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from leakgauge.measure.metrics import RankedMetrics, RunMetrics
from leakgauge.model.metrics import Interval
from leakgauge.report.ranking import ranks_by_estimate
from leakgauge.report.templating import render, utc_time
from leakgauge.text.wording import percent, percent_range

_LEFT, _RIGHT, _TOP, _BOTTOM = 0.12, 0.95, 34, 234
_AXIS_ENDS = (0.04, 0.08, 0.2, 0.4, 0.6, 0.8, 1)


class _Loss(NamedTuple):
    """What a share lacks to 1, with its interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, share: float, interval: Interval | None) -> "_Loss":
        low, high = interval or (share, share)
        return cls(1 - share, 1 - high, 1 - low)

    def __str__(self) -> str:
        return percent(self.value) + f" ({percent_range([self.low, self.high])})" * (self.low < self.high)


class _Point(NamedTuple):
    name: str
    sign: str
    """What is written beside it."""
    leaks: _Loss
    damage: _Loss
    is_earlier: bool = False

    def __str__(self) -> str:
        return f"{self.name}: {self.leaks} of the identifiers leak, and {self.damage} of the masking is needless."


def outputs_chart(metrics: RankedMetrics) -> Markup:
    """SVG, with each output under its rank. Empty if none has both figures."""
    by_estimate, points = ranks_by_estimate(metrics.outputs), []
    for row in metrics.ranking:
        if losses := _losses(metrics.outputs[row.output], by_estimate=by_estimate):
            points.append(_Point(row.output, str(row.rank), *losses))
    return _draw(points, by_estimate=by_estimate)


def series_chart(runs: Sequence[RunMetrics]) -> Markup:
    """SVG of the last run, and of the earlier ones that were measured as it was. Empty without two such runs."""
    latest, points = runs[-1], []
    by_estimate = latest.estimate.hidden is not None
    for run in runs:
        is_alike = run.hashes.comparable_with(latest.hashes) and run.masking.by_gold == latest.masking.by_gold
        if is_alike and (losses := _losses(run, by_estimate=by_estimate)):
            name = "This run" if run is latest else utc_time(run.run.started_at)
            points.append(_Point(name, name * (run is latest), *losses, is_earlier=run is not latest))
    return _draw(points if len(points) > 1 and not points[-1].is_earlier else [], by_estimate=by_estimate)


def _losses(run: RunMetrics, *, by_estimate: bool) -> tuple[_Loss, _Loss] | None:
    hidden = run.estimate.hidden if by_estimate else run.verified_coverage
    interval = run.estimate.interval if by_estimate else run.coverage.intervals.verified_coverage
    if hidden is None or run.masking.precision is None:
        return None
    return _Loss.of(hidden, interval), _Loss.of(run.masking.precision, run.masking.interval)


def _draw(points: Sequence[_Point], *, by_estimate: bool) -> Markup:
    if not points:
        return Markup()
    most_damage = next(end for end in _AXIS_ENDS if all(one.damage.high <= end for one in points))
    most_leaks = next(end for end in _AXIS_ENDS if all(one.leaks.high <= end for one in points))

    def x(damage: float) -> float:
        return _LEFT + damage / most_damage * (_RIGHT - _LEFT)

    def y(leaks: float) -> float:
        return round(_BOTTOM - leaks / most_leaks * (_BOTTOM - _TOP), 1)

    # Points that lie on top of each other share one caption.
    captions: list[tuple[float, float, list[str]]] = []
    for one in (one for one in points if one.sign):
        left, top = x(one.damage.value), y(one.leaks.value)
        near = (signs for at_x, at_y, signs in captions if abs(at_x - left) < 0.04 and abs(at_y - top) < 12)
        if signs := next(near, None):
            signs.append(one.sign)
        else:
            captions.append((left, top, [one.sign]))
    ticks = [(most_damage * quarter / 4, most_leaks * quarter / 4) for quarter in range(5)]
    frame = {"left": _LEFT, "right": _RIGHT, "top": _TOP, "bottom": _BOTTOM}
    values = {"points": points, "captions": captions, "ticks": ticks, "frame": frame, "by_estimate": by_estimate}
    return Markup(render("tradeoff.svg.j2", x=x, y=y, **values))
