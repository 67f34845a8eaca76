"""The chart of a series' latest runs. Across is in shares of the width, so that its text keeps its size."""

from base64 import b64encode
from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup

from leakgauge.core.figures import Json
from leakgauge.results.history import list_runs
from leakgauge.results.history.store import started
from leakgauge.results.ranking import count_unjudged
from leakgauge.results.report.render import render

RUNS_SHOWN = 30
_LINES = {"verified_coverage": "Verified coverage", "hidden": "Gold hidden", "f1": "Entity F1"}
_LEFT, _RIGHT = 0.1, 0.99
_TOP, _BOTTOM = 34, 204
_IMAGE_WIDTH = 760


def recent_runs(metrics: Json) -> list[Json]:
    """This run, whether it is in the history yet or not, after those of its series that started before it."""
    run = metrics["run"]
    earlier = [
        other
        for other in list_runs(run["series"])
        if other["run"]["id"] != run["id"] and started(other) <= started(metrics)
    ]
    return [*earlier, metrics][-RUNS_SHOWN:]


def trend_chart(runs: Sequence[Json], width: int | str = "100%") -> Markup:
    """SVG. The last of `runs` is the one reported on."""
    step = (_RIGHT - _LEFT) / len(runs)
    points: list[Json] = [
        _point(run) | {"x": _LEFT + step * (number + 0.5), "foreign": _basis(run) != _basis(runs[-1])}
        for number, run in enumerate(runs)
    ]
    values = [point[name] for point in points for name in _LINES if point[name] is not None]
    lowest = min([*values, *(point["interval"][0] for point in points if point["interval"])], default=0)
    span = next((span for span in (0.04, 0.08, 0.2, 0.4, 0.6, 0.8) if 1 - span < lowest), 1)
    chart = render(
        "trend.svg.j2",
        width=width,
        points=points,
        flagged=[flag for flag in ("failed", "incomplete", "foreign") if any(point[flag] for point in points)],
        lines=[_line(name, points) for name in _LINES if any(point[name] is not None for point in points)],
        ticks=[1 - span * quarter / 4 for quarter in range(5)],
        y=lambda value: round(_TOP + (1 - value) / span * (_BOTTOM - _TOP), 1),
        frame={"left": _LEFT, "right": _RIGHT, "top": _TOP, "bottom": _BOTTOM, "step": step},
    )
    return Markup(chart)


def trend_image(metrics: Json) -> str:
    """The chart as a `data:` address."""
    chart = trend_chart(recent_runs(metrics), _IMAGE_WIDTH)
    return f"data:image/svg+xml;base64,{b64encode(chart.encode()).decode()}"


def _point(metrics: Json) -> Json:
    scores = metrics["scores"]
    return {
        "started_at": metrics["run"]["started_at"],
        "verified_coverage": metrics["verified_coverage"],
        "interval": metrics["coverage"]["intervals"]["verified_coverage"],
        "hidden": scores and scores["hidden"],
        "f1": scores and scores["micro"]["f1"],
        "failed": metrics["gates"]["passed"] is False,
        "incomplete": count_unjudged(metrics) > 0 or metrics["verified_coverage"] is None,
        "basis": _basis(metrics),
    }


def _basis(metrics: Json) -> tuple[str, str]:
    return metrics["hashes"]["judge"], metrics["hashes"]["scope"]


def _line(name: str, points: Sequence[Json]) -> Json:
    """A null figure leaves a gap, and so does a change of judge or scope."""
    joins = [
        (before, after)
        for before, after in pairwise(points)
        if None not in (before[name], after[name]) and before["basis"] == after["basis"]
    ]
    return {"name": name, "title": _LINES[name], "joins": joins}
