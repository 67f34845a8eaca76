"""The chart of a series' latest runs. X positions are shares of the width, so the text does not scale with it."""

import math
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise

from markupsafe import Markup

from leakgauge.measure.figures.table import TRENDS
from leakgauge.measure.history.regression import other_runs
from leakgauge.measure.metrics import RunMetrics
from leakgauge.model.metrics import Hashes, Interval
from leakgauge.report.templating import render

RUNS_SHOWN = 30
_STYLES = (
    {"colour": "#2563c9", "dashes": "none"},
    {"colour": "#b06a12", "dashes": "8 2 2 2"},
    {"colour": "#0d8a72", "dashes": "6 3"},
    {"colour": "#9a5bc7", "dashes": "2 3"},
    {"colour": "#c2457e", "dashes": "12 3"},
    {"colour": "#5b6472", "dashes": "4 4"},
)
_LEFT, _RIGHT = 0.1, 0.99
_DRAWN = [name for name, trend in TRENDS.items() if trend.is_drawn]
_TOP = 16 + 17 * math.ceil(len(_DRAWN) / 2)  # below the legend, which has two names a line
_BOTTOM = _TOP + 170
_IMAGE_WIDTH = 760


@dataclass(frozen=True)
class _Point:
    x: float
    started_at: str
    figures: dict[str, float | None]
    interval: Interval | None
    flags: set[str]
    hashes: Hashes


@dataclass(frozen=True)
class _Line:
    name: str
    title: str
    segments: list[tuple[_Point, _Point]]


def recent_runs(metrics: RunMetrics) -> list[RunMetrics]:
    """This run, whether it is in the history yet or not, after those of its series that started before it."""
    earlier = [other for other in other_runs(metrics) if other.run.start_timestamp <= metrics.run.start_timestamp]
    return [*earlier, metrics][-RUNS_SHOWN:]


def trend_chart(runs: Sequence[RunMetrics], width: int | str = "100%") -> Markup:
    """SVG. The last of `runs` is the one reported on."""
    step = (_RIGHT - _LEFT) / len(runs)
    points = [_point(run, _LEFT + step * (number + 0.5), runs[-1]) for number, run in enumerate(runs)]
    values = [value for point in points for value in point.figures.values() if value is not None]
    lowest = min([*values, *(point.interval[0] for point in points if point.interval)], default=0)
    span = next((span for span in (0.04, 0.08, 0.2, 0.4, 0.6, 0.8) if 1 - span < lowest), 1)
    chart = render(
        "trend.svg.j2",
        width=width,
        points=points,
        flagged={flag for point in points for flag in point.flags},
        lines=[_line(name, points) for name in _DRAWN if any(point.figures[name] is not None for point in points)],
        styles=dict(zip(_DRAWN, cycle(_STYLES))),
        ticks=[1 - span * quarter / 4 for quarter in range(5)],
        y=lambda value: round(_TOP + (1 - value) / span * (_BOTTOM - _TOP), 1),
        frame={"left": _LEFT, "right": _RIGHT, "top": _TOP, "bottom": _BOTTOM, "step": step},
    )
    return Markup(chart)


def trend_image(metrics: RunMetrics) -> str:
    """The chart as a `data:` address."""
    chart = trend_chart(recent_runs(metrics), _IMAGE_WIDTH)
    return f"data:image/svg+xml;base64,{b64encode(chart.encode()).decode()}"


def _point(metrics: RunMetrics, x: float, latest: RunMetrics) -> _Point:
    flags = {
        "failed": metrics.gates.failed and not metrics.gates.is_open,
        "open": metrics.gates.is_open,
        "incomplete": metrics.records.failed_or_unjudged > 0
        or (metrics.verified_coverage is None and not (metrics.table_alone or metrics.has_nothing_new)),
        "empty": metrics.has_nothing_new,
        "incomparable": not metrics.hashes.comparable_with(latest.hashes),
    }
    return _Point(
        x=x,
        started_at=metrics.run.started_at,
        figures={name: share for name, share in metrics.trends.items() if name in _DRAWN},
        interval=metrics.estimate.interval or metrics.coverage.intervals.verified_coverage,
        flags={flag for flag, applies in flags.items() if applies},
        hashes=metrics.hashes,
    )


def _line(name: str, points: Sequence[_Point]) -> _Line:
    """A null figure leaves a gap, and so does a change of judge or scope."""
    segments = [
        (before, after)
        for before, after in pairwise(points)
        if None not in (before.figures[name], after.figures[name]) and before.hashes.comparable_with(after.hashes)
    ]
    return _Line(name, TRENDS[name].title, segments)
